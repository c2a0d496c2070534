-- What the memory, skills and handoff calls are shown of one step of a conversation. Every text is
-- redacted. The engine adds the headings and the marks, and escapes what could pass for a heading.

---@class ShownCall
---@field name string as the host calls the tool
---@field kind "read"|"write"|"shell"|"todo"|"question"|"other"
---@field paths string[] the files that a read or a write names, from the project's root if they are in it
---@field arguments string[] each as `name: value`; none if another field has them, and none beside a result
---@field command? string a shell call's
---@field folder? string where that was to run, if not in the project's root
---@field todos? { text: string, status: string }[] the whole list, if the call states it
---@field questions? { text: string, options: string[] }[]

---@class ShowingFacts: Facts
---@field step "user"|"assistant"|"call"|"result" an answer to a question, or a goal, counts as the user's words
---@field text string what was said, or the call's output; "" for a call
---@field call? ShownCall the call, or the one that the result answers if that is known
---@field outcome? "ok"|"failed"|"running" a result's, if the log tells
---@field follows_call? boolean a result's call is the last thing shown, so it need not be named again
---@field earlier_output? string the latest that this prompt shows of other results
---@field earlier_todos? { text: string, status: string }[] the list as this prompt last showed it
---@field root string the project's
---@field limits ConversationLimits as limits/conversation.lua answers
---@field cut string the mark for what is left out, from prompts/marks.lua

---@class ShowingAnswer: Answer
---@field text? string what is shown. With "" only a call's name or a result's outcome is; with none, nothing
---@field is_work? boolean of a call: its command does more than look at files or write them, so it is worth passing on if it succeeds

local limits = {
  user_chars = 30000,
  assistant_chars = 8000,
  tool_chars = 1500,
  reminder_chars = 120,
  start_share = 0.35,
  instruction_tokens = 4000,
  instruction_share = 0.2,
  reason = "the shipped limits",
}
local call = { name = "bash", kind = "shell", paths = {}, arguments = {}, command = "make check" }

---@param step string
---@param text string
---@param about? table
---@param outcome? string
local function sample(step, text, about, outcome)
  return {
    step = step,
    text = text,
    call = about,
    outcome = outcome,
    root = "/home/user/garden",
    limits = limits,
    cut = "[...truncated...]",
  }
end

return {
  facts = "ShowingFacts",
  answer = "ShowingAnswer",
  samples = {
    sample("result", "ok 1 - waters the basil\nnot ok 2 - prunes the mint", call, "failed"),
    sample("call", "", call),
    sample("user", "Always water in the morning."),
  },
}
