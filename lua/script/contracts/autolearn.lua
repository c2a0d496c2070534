-- Whether a skills pass is due. Asked at each idle while autoLearn is on; /autolearn does not ask.

---@class AutolearnFacts: Facts
---@field turns integer people's messages in the project since the last pass, across sessions
---@field elapsed_ms number since the last attempt, failed or not
---@field new_material boolean MEMORY.md or CONTEXT.md has changed since the last pass read them
---@field new_commands? boolean an agent has run shell commands since then
---@field archives integer sessions whose log is in the project
---@field failures? integer attempts in a row that got no reply from the model

---@class AutolearnAnswer: Answer
---@field run boolean start a pass now

return {
  facts = "AutolearnFacts",
  answer = "AutolearnAnswer",
  samples = {
    { turns = 20, elapsed_ms = 60000, new_material = true, archives = 4 },
    { turns = 3, elapsed_ms = 1800000, new_material = false, archives = 4, failures = 0 },
    { turns = 25, elapsed_ms = 60000, new_material = true, archives = 4, failures = 1 },
  },
}
