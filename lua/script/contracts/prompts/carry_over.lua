-- The words around what is carried on with no model's help: beside a handoff's summary, after a
-- compaction in a host with hooks, and in the message of `watchkeep handoff ID`. A first message
-- starts and ends with the words of prompts/handoff.lua. An optional field that is left out has the
-- shipped words.

---@class CarryOverFacts: Facts
---@field language string the conversation's, such as en or zh

---@class CarryOverAnswer: Answer
---@field after_compaction string the start of the text after a compaction
---@field before_user_messages string introduces the user's own messages
---@field before_todos string introduces the open to-dos
---@field answer? string a question of the agent's and the user's answer, with `{question}` and `{answer}`
---@field before_goal? string introduces the goal and its state
---@field before_commands? string introduces the commands that worked
---@field in_folder? string stands before one that ran in the `{folder}` that its call named
---@field before_focus? string introduces the focus that the user gave
---@field summary_focus? string introduces it to the model that writes the summary
---@field before_files string introduces the changed files
---@field before_recent string introduces the newest messages, in a printed handoff
---@field left_out string follows an introduction if some did not fit, with `{count}` for how many

return {
  facts = "CarryOverFacts",
  answer = "CarryOverAnswer",
  samples = { { language = "en" }, { language = "zh" } },
}
