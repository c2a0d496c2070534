-- The language of a conversation, and so of its handoff. Asked while `handoffLanguage` is `auto`.

---@class LanguageFacts: Facts
---@field messages string[] what the person wrote, oldest first
---@field previous? string the language of the handoff that began this session

---@class LanguageAnswer: Answer
---@field language string a code such as en or zh; a new one needs its wording in prompts/

return {
  facts = "LanguageFacts",
  answer = "LanguageAnswer",
  samples = {
    { messages = { "Please add basil to the plant list." } },
    { messages = { "请添加罗勒，每两天浇一次水。" } },
    { messages = { "ok" }, previous = "zh" },
    { messages = {} },
  },
}
