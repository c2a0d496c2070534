-- How much a search gives back.

---@class SearchLimits: Answer
---@field hits integer for the agent's tool and `/context find` (1 to 200)
---@field notes_share number of the hits, those that memory and skills keep when sessions match too (0 to 1)
---@field snippet_chars integer of each hit (40 to 4000)
---@field lead_chars integer of those, how many come before the match; never more than half (0 to 2000)
---@field title_chars integer of a session's title (20 to 1000)
---@field result_chars integer of all that the agent's tool answers (1000 to 200000)
---@field catch_up_ms integer how long a search in a session waits for the index (100 to 30000)

return { facts = "NoFacts", answer = "SearchLimits", tuning = true, samples = { {} } }
