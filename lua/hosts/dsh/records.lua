-- Decodes the events of DSH's logs, in each of its formats. An earlier plugin also archived those of
-- the pi harness, under a header like DSH's, so they count as one more format.
local content = require("hosts.dsh.content")
local earlier_handoff = require("hosts.dsh.earlier_handoff")
local printed_handoff = require("hosts.printed_handoff")
local results = require("hosts.dsh.results")
local string_or_nil = require("hosts.message").string_or_nil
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

local GOAL_TYPE = "goal/change"
local INNER_CALLS = tables.set({ "tool/code-dispatch", "tool/ptc-dispatch" })

---The types of all the events that a running DSH's conversation is read from.
records.CONVERSATION_TYPES =
  tables.joined(records.MESSAGE_TYPES, { GOAL_TYPE, table.unpack(tables.sorted_keys(INNER_CALLS)) })

local PI_TYPE = "message"
local PI_ROLES = { user = "user", assistant = "assistant", toolResult = "tool" }

---A packed row of stream chunks has the time of its first.
records.KEYS = { type = { "type" }, time = { "time", "time0" } }

records.TYPES = {
  message = { PI_TYPE, table.unpack(records.CONVERSATION_TYPES) },
  prompt = { PI_TYPE, "user/message" },
  title = { "session/title" },
  usage = { "request/context" },
}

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
local function spoken(event)
  local role, body = role_and_body(event)
  -- A replacement restates earlier events for the model, as compaction does.
  if not role or type(body) ~= "table" or table_or_empty(event.surfaceOp).op == "replace" then
    return nil
  end
  local texts, calls, from_pi = {}, {}, event.type == PI_TYPE
  content.gather(body.content, texts, calls)
  local said = text.valid(table.concat(texts, from_pi and "" or "\n"))
  local message = { role = role, text = said, calls = calls }
  message.results = role == "tool" and content.results(body, said) or nil
  local is_answer = message.results and message.results[1].call_id
  if #calls == 0 and text.is_blank(said) and not is_answer then
    return nil
  end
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
---@param logged table an event's data
---@return Message?
local function inner_call(logged)
  if type(logged.name) ~= "string" then
    return nil
  end
  local texts = {}
  content.gather(logged.content, texts, {})
  local said = text.valid(table.concat(texts, "\n"))
  local result = results.of(logged.subCallId, logged.isError, said)
  local call =
    content.call({ name = logged.name, arguments = logged.arguments, id = result.call_id })
  return { role = "tool", text = said, calls = { call }, results = { result }, is_inner = true }
end

---@param change table an event's data
---@return Message?
local function goal_change(change)
  local logged, goal = table_or_empty(change.goal), { objective = "", status = "cleared" }
  if change.operation ~= "clear" then
    goal.objective, goal.status = string_or_nil(logged.objective), string_or_nil(logged.phase)
    goal.reason = string_or_nil(table_or_empty(logged.blockedReason).message)
  end
  if not (goal.objective and goal.status) then
    return nil
  end
  return { role = "tool", text = "", calls = {}, goal = goal }
end

---@param event table
---@return Message?
function records.message(event)
  local message
  if INNER_CALLS[event.type] then
    message = inner_call(table_or_empty(event.data))
  elseif event.type == GOAL_TYPE then
    message = goal_change(table_or_empty(event.data))
  else
    message = spoken(event)
  end
  if message then
    message.seq = math.type(event.seq) == "integer" and event.seq or nil
    message.time = type(event.time) == "number" and event.time or nil
  end
  return message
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
