-- Decodes the events of DSH's logs, in each of its formats.
local earlier_handoff = require("hosts.dsh.earlier_handoff")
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

local INNER_CALLS = tables.set({ "tool/code-dispatch", "tool/ptc-dispatch" })

local table_or_empty = message.table_or_empty

---@param content any a string or a list of blocks
---@param texts string[]
---@param calls ToolCall[]
local function gather(content, texts, calls)
  if type(content) == "string" then
    table.insert(texts, content)
  end
  for _, item in ipairs(table_or_empty(content)) do
    local block = table_or_empty(item)
    if block.type == "text" and type(block.text) == "string" then
      table.insert(texts, block.text)
    elseif block.type == "tool-result" then
      gather(block.content, texts, calls)
    elseif block.type == "tool-call" and type(block.name) == "string" then
      table.insert(calls, tools.call(block.name, block.arguments))
    end
  end
end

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
---@param event table
---@param source table
---@param said string
---@param calls ToolCall[]
---@return Message?
local function user_message(event, source, said, calls)
  if records.producer(source) == records.HANDOFF_KIND or earlier_handoff.is_one(said) then
    local handoff = message.new("handoff", said, calls, event)
    if handoff then
      handoff.lineage = source
      handoff.language = earlier_handoff.language(said)
    end
    return handoff
  elseif source.kind == "user" then
    return message.new("user", said, calls, event)
  end
  return nil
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
  local texts, calls = {}, {}
  gather(body.content, texts, calls)
  local said = table.concat(texts, "\n")
  if role == "user" then
    return user_message(event, table_or_empty(body.source), said, calls)
  end
  return message.new(role, said, calls, event)
end

---In Code Mode no message names the tools that are called: a program does.
---@param event table
---@return ToolCall[]?
function records.inner_calls(event)
  local call = table_or_empty(event.data)
  if INNER_CALLS[event.type] and type(call.name) == "string" then
    return { tools.call(call.name, call.arguments) }
  end
  return nil
end

return records
