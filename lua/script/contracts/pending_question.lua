-- Whether the assistant's last message awaits an answer, and what a handoff does then.

---@class PendingQuestionFacts: Facts
---@field text string the assistant's last message, which nobody has replied to

---@class PendingQuestionAnswer: Answer
---@field pending boolean if so, a handoff carries the question and tells the new session to wait
---@field action? "go"|"defer" for an automatic handoff; absent leaves it to `handoffPendingQuestion`

return {
  facts = "PendingQuestionFacts",
  answer = "PendingQuestionAnswer",
  samples = {
    { text = "Basil is added. Shall I print the labels now?" },
    { text = "罗勒已添加。要不要现在打印标签？" },
    { text = "Basil is added and the tests pass." },
  },
}
