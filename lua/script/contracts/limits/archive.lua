-- How much the index of sessions, INDEX.md, holds.

---@class ArchiveLimits: Answer
---@field index_entries integer the newest sessions that keep their line; the others keep their archives (10 to 2000)
---@field title_chars integer of each title (20 to 1000)

return { facts = "NoFacts", answer = "ArchiveLimits", tuning = true, samples = { {} } }
