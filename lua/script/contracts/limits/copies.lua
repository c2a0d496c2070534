-- How much is kept for `watchkeep recover`.

---@class CopyLimits: Answer
---@field file_mib integer a larger file gets no copy (1 to 60)
---@field total_mib integer of a project's copies (1 to 10000)
---@field count integer of them (1 to 10000)
---@field days integer for which one is kept (1 to 3650)

return { facts = "NoFacts", answer = "CopyLimits", tuning = true, samples = { {} } }
