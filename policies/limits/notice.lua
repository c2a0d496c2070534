-- How long a notice may be.

---@return NoticeLimits
return function()
  return {
    chars = 8000,
    folders = 20, -- by which paths are counted
    folder_chars = 100,
    context_lines = 1, -- enough to place a change in a file that the agent has read
    opening_share = 0.33, -- the memory comes in the same hook, and needs the rest
    reason = "the shipped limits",
  }
end
