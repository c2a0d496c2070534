-- What an agent or a person is told when a search is refused.

---@class SearchRefusals: Answer
---@field blank string for a query without words (1 to 500 chars)
---@field too_long string for one of more than `{limit}` chars (1 to 500 chars)
---@field repetitive string for one that has `{term}` more than `{limit}` times (1 to 500 chars)
---@field blocked string while a redact.lua cannot be applied, for the reason `{why}` (1 to 500 chars)

return { facts = "NoFacts", answer = "SearchRefusals", tuning = true, samples = { {} } }
