-- How much the index of sessions, INDEX.md, holds.

---@return ArchiveLimits
return function()
  return {
    index_entries = 200,
    title_chars = 160,
    reason = "the shipped limits",
  }
end
