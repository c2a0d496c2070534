-- Decodes the events of DSH's logs, in each of its formats.
local content = require("hosts.content")
local earlier_handoff = require("hosts.earlier_handoff")
local message = require("hosts.message")
local tables = require("base.tables")
local tools = require("hosts.dsh.tools")

local records = {}

---The source kinds of a handoff's first message, and of a workspace notice.
records.HANDOFF_KIND = "project-handoff"
records.NOTICE_KIND = "workspace-change-awareness"

local ROLES =
  { ["user/message"] = "user", ["assistant/message"] = "assistant", ["tool/result"] = "tool" }
records.MESSAGE_TYPES = tables.sorted_keys(ROLES)

---A packed row of stream chunks has the time of its first.
records.KEYS = { type = { "type" }, time = { "time", "time0" } }

records.TYPES = {
  message = records.MESSAGE_TYPES,
  prompt = { "user/message" },
  title = { "session/title" },
  usage = { "request/context" },
}

local INNER_CALLS = tables.set({ "tool/code-dispatch", "tool/ptc-dispatch" })

local table_or_empty = message.table_or_empty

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

---People, plugins and handoffs all speak in the user's role.
---@param said Message
---@param source any
---@return Message? nil if it is a plugin's
local function attribute(said, source)
  source = table_or_empty(source)
  if records.producer(source) == records.HANDOFF_KIND or earlier_handoff.is_one(said.text) then
    said.role, said.lineage, said.language = "handoff", source, earlier_handoff.language(said.text)
  elseif source.kind ~= "user" then
    return nil
  end
  return said
end

---@param event table
---@return Message?
function records.message(event)
  local role = ROLES[event.type]
  -- A replacement restates earlier events for the model, as compaction does.
  if not role or table_or_empty(event.surfaceOp).op == "replace" then
    return nil
  end
  local body = table_or_empty(event.data)
  if role ~= "user" then
    body = table_or_empty(body.message)
  end
  local texts, calls = content.read(body.content, tools)
  local said = message.new(role, table.concat(texts, "\n"), calls, event)
  if said and role == "user" then
    return attribute(said, body.source)
  end
  return said
end

---In Code Mode no message names the tools that are called: a program does.
---@param event table
---@return ToolCall[]?
function records.inner_calls(event)
  local call = table_or_empty(event.data)
  if INNER_CALLS[event.type] and type(call.name) == "string" then
    return { content.call(call, tools) }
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
  local usage, sum = table_or_empty(data.usage), 0
  for _, key in ipairs({ "inputTokens", "cacheReadTokens", "cacheWriteTokens" }) do
    if math.type(usage[key]) == "integer" then
      sum = sum + usage[key]
    end
  end
  return { tokens = sum, window = data.contextWindow }
end

return records
