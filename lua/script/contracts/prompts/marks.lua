-- What stands in for text that a model is not shown.

---@class Marks: Answer
---@field cut string stands where a text was cut; prompts/memory.lua explains it to the model (1 to 60 chars)
---@field omission string between the two ends of a long conversation (1 to 60 chars)
---@field tool_call string for a call of the tool `{name}` (1 to 60 chars)
---@field ok string for a command that succeeded (1 to 60 chars)
---@field exit string for one that failed with the exit code `{code}` (1 to 60 chars)
---@field failed string for any other call that failed or was refused (1 to 60 chars)
---@field running string for a command that had not ended (1 to 60 chars)
---@field goal string before a goal that is now `{status}` (1 to 60 chars)
---@field earlier_handoff string for an earlier handoff among a new one's recent messages (1 to 60 chars)
---@field memory_cut string ends a briefing's memory that was cut at `{limit}` chars, with `{dropped}` left out (1 to 200 chars)

return { facts = "NoFacts", answer = "Marks", tuning = true, samples = { {} } }
