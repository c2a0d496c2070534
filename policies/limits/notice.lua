-- How long a notice may be.

---@return NoticeLimits
return function()
  return {
    chars = 8000,
    folders = 20, -- by which paths are counted
    folder_chars = 100,
    reason = "the shipped limits",
  }
end
