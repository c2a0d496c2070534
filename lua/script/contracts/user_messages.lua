-- Which of the user's messages a handoff carries word for word. Asked only when they do not all
-- fit in `handoffUserChars`, or after a compaction in the room that a hook has. It is also
-- asked about the lines of a message that is too long.

---@class UserMessagesFacts: Facts
---@field messages string[] what the person wrote or answered, in this session and those that led to it, oldest first

---@class UserMessagesAnswer: Answer
---@field order integer[] positions in `messages`, most wanted first; each is taken if it still fits, and one left out is not carried
---@field rules? integer[] positions of those after the first that state a rule; of a long message only these lines and its two ends are carried

return {
  facts = "UserMessagesFacts",
  answer = "UserMessagesAnswer",
  samples = {
    {
      messages = {
        "Add basil to the plant list.",
        "Never edit the generated labels.",
        "Go on.",
        "提交前必须运行测试。",
      },
    },
    { messages = {} },
  },
}
