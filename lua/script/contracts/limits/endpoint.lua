-- How patiently a model's endpoint is called.

---@class EndpointLimits: Answer
---@field connect_ms integer to find the server and agree on encryption (100 to 120000)
---@field attempts integer requests for one call, while the server says that it is busy (1 to 10)
---@field first_pause_ms integer before the second, unless the server names a time; it doubles after that (10 to 60000)
---@field check_ms integer for the answer to `doctor` (100 to 120000)

return { facts = "NoFacts", answer = "EndpointLimits", tuning = true, samples = { {} } }
