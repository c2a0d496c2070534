-- What an agent is told when it calls a tool where Watchkeep serves no project.

---@class ToolRefusals: Answer
---@field off string after `watchkeep off`; a project's own script has no say (1 to 500 chars)
---@field no_project string in the home folder or above it (1 to 500 chars)

return { facts = "NoFacts", answer = "ToolRefusals", tuning = true, samples = { {} } }
