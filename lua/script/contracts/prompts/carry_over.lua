-- The words around what is carried on with no summary: after a compaction in a host with hooks,
-- and in the message of `watchkeep handoff ID`, whose start and end are prompts/handoff.lua's.

---@class CarryOverFacts: Facts
---@field language string the conversation's, such as en or zh

---@class CarryOverAnswer: Answer
---@field after_compaction string the start of the text after a compaction
---@field before_user_messages string introduces the user's own messages
---@field before_todos string introduces the open to-dos
---@field before_files string introduces the changed files
---@field before_recent string introduces the newest messages, in a printed handoff
---@field left_out string follows an introduction if some did not fit, with `{count}` for how many

return {
  facts = "CarryOverFacts",
  answer = "CarryOverAnswer",
  samples = { { language = "en" }, { language = "zh" } },
}
