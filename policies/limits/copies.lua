-- How much is kept for `watchkeep recover`. The oldest copies go first.

---@return CopyLimits
return function()
  return {
    file_mib = 16,
    total_mib = 128,
    count = 500,
    days = 30,
    reason = "the shipped limits",
  }
end
