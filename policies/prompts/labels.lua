-- The headings of a briefing, and what CONTEXT.md and INDEX.md say in place of a missing part.

---@return Labels
return function()
  return {
    memory_heading = "Project Memory",
    context_heading = "Project Context",
    no_title = "Untitled session",
    no_summary = "No summary recorded yet.",
    no_items = "None recorded",
    first_title = "Session recorded",
    reason = "the shipped wording",
  }
end
