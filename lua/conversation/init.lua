-- The conversation in a session's events: what people, the assistant and tools said, without
-- thinking, stream chunks or injected text. Reads every host's log format, and the pi harness's.
local json = require("base.json")
local tables = require("base.tables")
local text = require("base.text")

---@class Message
---@field role "user"|"assistant"|"tool"|"handoff" "user" is always a person
---@field text string uncut and not redacted
---@field calls { name: string, arguments: any }[] the assistant's tool calls; see `arguments_of`
---@field source? table a user or handoff message's source
---@field seq? integer
---@field time? number epoch milliseconds

local conversation = {}

---The only event types that can hold a message.
conversation.EVENT_TYPES = { "user/message", "assistant/message", "tool/result", "message" }

---The source kinds of a handoff's first message, and of a workspace notice.
conversation.HANDOFF_KIND = "project-handoff"
conversation.NOTICE_KIND = "workspace-change-awareness"

local INNER_CALLS = tables.set({ "tool/code-dispatch", "tool/ptc-dispatch" })

-- dsh-project-context sent its handoffs as if a person had, so they are known by their wording.
local EARLIER_OPENINGS = { en = "Handoff from session ", zh = "从会话 " }
local EARLIER_ENDINGS = {
  "what to do next.",
  "starting new work.",
  "waiting for and stop.",
  "接下来做什么。",
  "开始新的工作。",
  "并停下。",
}

---@param value string
---@param test fun(value: string, part: string): boolean
---@param parts table<any, string>
---@return any? key of a part that passes
local function find_part(value, test, parts)
  for key, part in pairs(parts) do
    if test(value, part) then
      return key
    end
  end
  return nil
end

---@param said string
---@return boolean
local function is_earlier_handoff(said)
  return find_part(said, text.starts_with, EARLIER_OPENINGS) ~= nil
    and said:find("<handoff>", 1, true) ~= nil
    and said:find("</handoff>", 1, true) ~= nil
    and find_part(text.trim(said), text.ends_with, EARLIER_ENDINGS) ~= nil
end

---@param value any
---@return table
local function table_or_empty(value)
  return type(value) == "table" and value or {}
end

---@param content any a string or a list of blocks
---@param texts string[]
---@param calls table[]
local function gather(content, texts, calls)
  texts[#texts + 1] = type(content) == "string" and content or nil
  for _, item in ipairs(table_or_empty(content)) do
    local block = table_or_empty(item)
    if block.type == "text" and type(block.text) == "string" then
      texts[#texts + 1] = block.text
    elseif block.type == "tool-result" then
      gather(block.content, texts, calls)
    elseif
      (block.type == "tool-call" or block.type == "toolCall") and type(block.name) == "string"
    then
      calls[#calls + 1] = { name = block.name, arguments = block.arguments }
    end
  end
end

---Who made a message. DSH's formats spell that as kind X, as plugin X, or as kind `plugin:X`.
---@param source any
---@return string?
function conversation.producer(source)
  source = table_or_empty(source)
  local name = source.kind == "plugin" and source.plugin or source.kind
  if type(name) ~= "string" then
    return nil
  end
  return (name:gsub("^plugin:", ""))
end

local ROLES =
  { ["user/message"] = "user", ["assistant/message"] = "assistant", ["tool/result"] = "tool" }
local PI_ROLES = { user = "user", assistant = "assistant", toolResult = "tool" }

---@param event any a decoded event of any shape
---@return Message? message nil if the event is no part of the conversation
function conversation.message(event)
  event = table_or_empty(event)
  local data, from_pi = table_or_empty(event.data), event.type == "message"
  local body = event.type == "user/message" and data
    or table_or_empty(from_pi and event.message or data.message)
  local role = from_pi and PI_ROLES[body.role] or ROLES[event.type]
  -- A replacement restates earlier events for the model, as compaction does.
  if not role or table_or_empty(event.surfaceOp).op == "replace" then
    return nil
  end
  local texts, calls = {}, {}
  gather(body.content, texts, calls)
  local said = text.valid(table.concat(texts, from_pi and "" or "\n"))
  local source = role == "user" and table_or_empty(body.source) or nil
  local is_handoff = conversation.producer(source) == conversation.HANDOFF_KIND
  if is_handoff or (source and is_earlier_handoff(said)) then
    role = "handoff"
  elseif source and not from_pi and source.kind ~= "user" then
    return nil
  end
  if #calls == 0 and text.is_blank(said) then
    return nil
  end
  return {
    role = role,
    text = said,
    calls = calls,
    source = source,
    seq = math.type(event.seq) == "integer" and event.seq or nil,
    time = type(event.time) == "number" and event.time or nil,
  }
end

---@param events any[]
---@return Message[]
function conversation.messages(events)
  return tables.map(events, conversation.message)
end

---The tools that an event calls. In Code Mode no message names them: a program does.
---@param event any
---@return { name: string, arguments: any }[]
function conversation.calls_in(event)
  if INNER_CALLS[table_or_empty(event).type] then
    return { table_or_empty(event.data) }
  end
  local message = conversation.message(event)
  return message and message.calls or {}
end

---@param handoff Message
---@param stated any what was recorded of its language
---@return string? language that it is written in
function conversation.language_of(handoff, stated)
  return type(stated) == "string" and stated
    or find_part(handoff.text, text.starts_with, EARLIER_OPENINGS)
end

---DSH logs a call's arguments as JSON text, and pi as an object.
---@param call { arguments: any }
---@return table
function conversation.arguments_of(call)
  return table_or_empty(
    type(call.arguments) == "string" and json.decode(call.arguments) or call.arguments
  )
end

return conversation
