-- The headings of a briefing, and what CONTEXT.md and INDEX.md say in place of a missing part.

---@class Labels: Answer
---@field memory_heading string follows `## `, above the memory (1 to 60 chars)
---@field context_heading string follows `## `, above the working context (1 to 60 chars)
---@field no_title string for a session without a title (1 to 60 chars)
---@field no_summary string for an empty summary (1 to 60 chars)
---@field no_items string the one item of an empty list (1 to 60 chars)
---@field first_title string of a first CONTEXT.md that no model wrote (1 to 60 chars)

return { facts = "NoFacts", answer = "Labels", tuning = true, samples = { {} } }
