-- Decodes the events of DSH's logs, in each of its formats. An earlier plugin also archived those of
-- the pi harness, under a header like DSH's, so they count as one more format.
local content = require("hosts.dsh.content")
local earlier_handoff = require("hosts.dsh.earlier_handoff")
local printed_handoff = require("hosts.printed_handoff")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")
local usage = require("hosts.usage")

local records = {}

---The source kinds of a handoff's first message, and of a workspace notice.
records.HANDOFF_KIND = "project-handoff"
records.NOTICE_KIND = "workspace-change-awareness"

local ROLES =
  { ["user/message"] = "user", ["assistant/message"] = "assistant", ["tool/result"] = "tool" }
records.MESSAGE_TYPES = tables.sorted_keys(ROLES)

local PI_TYPE = "message"
local PI_ROLES = { user = "user", assistant = "assistant", toolResult = "tool" }

---A packed row of stream chunks has the time of its first.
records.KEYS = { type = { "type" }, time = { "time", "time0" } }

records.TYPES = {
  message = { PI_TYPE, table.unpack(records.MESSAGE_TYPES) },
  prompt = { PI_TYPE, "user/message" },
  title = { "session/title" },
  usage = { "request/context" },
}

local INNER_CALLS = tables.set({ "tool/code-dispatch", "tool/ptc-dispatch" })

---Who made a message. DSH's formats spell that as kind X, as plugin X, or as kind `plugin:X`.
---@param source any
---@return string?
function records.producer(source)
  source = table_or_empty(source)
  local name = source.kind == "plugin" and source.plugin or source.kind
  if type(name) ~= "string" then
    return nil
  end
  return (name:gsub("^plugin:", ""))
end

---@param event table
---@return string? role nil if it holds no message
---@return any body
local function role_and_body(event)
  if event.type == PI_TYPE then
    return PI_ROLES[table_or_empty(event.message).role], event.message
  elseif event.type == "user/message" then
    return "user", event.data
  end
  return ROLES[event.type], table_or_empty(event.data).message
end

---@param event table
---@return Message?
function records.message(event)
  local role, body = role_and_body(event)
  -- A replacement restates earlier events for the model, as compaction does.
  if not role or type(body) ~= "table" or table_or_empty(event.surfaceOp).op == "replace" then
    return nil
  end
  local texts, calls, from_pi = {}, {}, event.type == PI_TYPE
  content.gather(body.content, texts, calls)
  local said = text.valid(table.concat(texts, from_pi and "" or "\n"))
  if #calls == 0 and text.is_blank(said) then
    return nil
  end
  local message = {
    role = role,
    text = said,
    calls = calls,
    seq = math.type(event.seq) == "integer" and event.seq or nil,
    time = type(event.time) == "number" and event.time or nil,
  }
  -- People, plugins and handoffs all speak in the user's role.
  if role == "user" then
    local source = table_or_empty(body.source)
    if records.producer(source) == records.HANDOFF_KIND or earlier_handoff.is_one(said) then
      message.role, message.lineage = "handoff", source
      message.language = earlier_handoff.language(said)
    elseif source.kind ~= "user" and not from_pi then
      return nil
    elseif printed_handoff.is_one(said) then
      message.role = "handoff"
    end
  end
  return message
end

---In Code Mode no message names the tools that are called: a program does.
---@param event table
---@return ToolCall[]?
function records.inner_calls(event)
  local call = table_or_empty(event.data)
  if INNER_CALLS[event.type] and type(call.name) == "string" then
    return { content.call(call) }
  end
  return nil
end

---@param event table
---@return string?
function records.title(event)
  local title = table_or_empty(event.data).title
  if event.type == "session/title" and type(title) == "string" then
    return title
  end
  return nil
end

---@param event table
---@return RequestSize
function records.usage(event)
  local data = table_or_empty(event.data)
  local tokens = usage.total(data.usage, { "inputTokens", "cacheReadTokens", "cacheWriteTokens" })
  return { tokens = tokens or 0, window = data.contextWindow }
end

return records
