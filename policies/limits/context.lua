-- How long the working context, CONTEXT.md, may be.

---@return ContextLimits
return function()
  return {
    file_chars = 32000,
    title_chars = 160,
    summary_chars = 6000,
    item_chars = 800,
    items = 50, -- in each list
    reason = "the shipped limits",
  }
end
