-- What the model is asked when it summarises a conversation for a handoff.

---@class SummaryPromptFacts: Facts
---@field language string the handoff's, such as en or zh

---@class SummaryPromptAnswer: Answer
---@field system string the system prompt
---@field request string what follows the memory, the conversation and the file index
---@field headings string[] the summary's heading lines, in order; if `system` or `request` names any, a reply that has none of them fails the attempt
---@field other_headings string[][] the same headings in other languages; in a summary, each is replaced by its counterpart
---@field tokens integer the room to leave for the summary in the new session's first message

return {
  facts = "SummaryPromptFacts",
  answer = "SummaryPromptAnswer",
  samples = { { language = "en" }, { language = "zh" } },
}
