-- How long the working context, CONTEXT.md, may be.

---@class ContextLimits: Answer
---@field file_chars integer of the file; items are dropped from the longer list until it fits (2000 to 200000)
---@field title_chars integer of the title (20 to 500)
---@field summary_chars integer of the summary, which never takes more than half of the file (100 to 100000)
---@field item_chars integer of a key point or an open task (20 to 10000)
---@field items integer in each of those lists (1 to 500)

return { facts = "NoFacts", answer = "ContextLimits", tuning = true, samples = { {} } }
