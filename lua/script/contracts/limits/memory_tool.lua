-- How much an agent may do with the project_memory tool. The likeness of two texts is the share of
-- all their words that both have.

---@class MemoryToolLimits: Answer
---@field entry_chars integer of a text to remember (50 to 20000)
---@field free_forgets integer entries that a session removes before further forgets wait for a person (0 to 100)
---@field held_requests integer while this many wait for review, one more is refused (1 to 100)
---@field candidates integer entries that a result lists (1 to 50)
---@field near_likeness number from which an entry is listed after a forget that matches none (0 to 1)
---@field forgotten_likeness number to a forgotten entry, from which a new one waits for a person (0.1 to 1)

return { facts = "NoFacts", answer = "MemoryToolLimits", tuning = true, samples = { {} } }
