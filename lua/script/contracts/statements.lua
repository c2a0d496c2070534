-- Which of the person's sentences read like a rule. Until a memory pass has read them, they are
-- given to the sessions that start. Asked as conversation becomes pending, and not logged.

---@class EarlierStatement
---@field text string
---@field is_last boolean it is from the person's message just before `messages`

---@class StatementsFacts: Facts
---@field messages string[] what the person has just written or answered in one session, redacted, oldest first
---@field earlier EarlierStatement[] what was picked before, in any session, oldest first

---@class FoundStatement
---@field message integer its position in `messages`
---@field text string a part of that message, word for word; any other text, or one over 1,000 chars, is dropped
---@field kind "rule"|"request"|"correction" a rule reaches every worktree; a request may be about the task, and reaches only its own; a correction goes wherever its `about` does
---@field about? string the text of the earlier statement that it changes or takes back

---@class StatementsAnswer: Answer
---@field statements FoundStatement[] oldest first

return {
  facts = "StatementsFacts",
  answer = "StatementsAnswer",
  samples = {
    {
      messages = {
        "Add basil. From now on, water at dawn.",
        "Scratch that.",
        "以后一律用中文写注释。",
      },
      earlier = { { text = "Never edit the labels.", is_last = true } },
    },
    { messages = {}, earlier = {} },
  },
}
