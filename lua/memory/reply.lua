-- Reads a model's reply into operations and a working state.
local json = require("base.json")
local json_reply = require("model.json_reply")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")

---@class MemoryReply
---@field operations Patch
---@field context? WorkingState
---@field bad_context? string what was wrong with a context that had to be left out

local reply = {}

local KEYS = { "add", "revise", "retire", "context" }
local FIELDS = {
  add = { text = "required", section = "optional", quote = "optional" },
  revise = { id = "required", text = "required", quote = "optional" },
  retire = { id = "required", reason = "optional" },
}
-- A rewritten document beside a sound context would otherwise pass for "nothing to remember".
local REWRITES = { "memory", "memory_markdown" }

---An id may come in the brackets it was shown in, or as a number if it is all digits.
---@param value any
---@return any
local function plain_id(value)
  if math.type(value) == "integer" then
    return ("%08d"):format(value)
  end
  return type(value) == "string" and (value:lower():gsub("[%[%]%s]", "")) or value
end

---@param kind string
---@param items any
---@return table[]
local function read_operations(kind, items)
  if not json.is_list(items) then
    json_reply.wrong_shape('"%s" is not a list', kind)
  end
  return tables.filter_map(items, function(item)
    if type(item) ~= "table" then
      json_reply.wrong_shape('an item of "%s" is not an object', kind)
    end
    local operation = {}
    for _, field in ipairs(tables.sorted_keys(FIELDS[kind])) do
      local value = field == "id" and plain_id(item.id) or item[field]
      if type(value) == "string" and not text.is_blank(value) then
        operation[field] = value
      elseif FIELDS[kind][field] == "required" then
        json_reply.wrong_shape('an item of "%s" has no "%s"', kind, field)
      end
    end
    return operation
  end)
end

---@param given any
---@return WorkingState? state
---@return string? problem
local function read_context(given)
  if type(given) ~= "table" or type(given.summary) ~= "string" then
    return nil, "it has no summary"
  end
  local lists = {}
  for _, key in ipairs({ "key_points", "open_tasks" }) do
    local items = given[key] or {}
    lists[key] = json.is_list(items) and json_reply.strings_in(items)
    if not lists[key] or #lists[key] < #items then
      return nil, ('its "%s" is not a list of strings'):format(key)
    end
  end
  local title = type(given.title) == "string" and given.title or ""
  return tables.merge(lists, { title = title, summary = given.summary })
end

---Throws a failure that names the cause if the reply cannot be used.
---@param said string
---@return MemoryReply reply not redacted yet
function reply.read(said)
  local object = json_reply.object_in(said, KEYS)
  for _, key in ipairs(REWRITES) do
    if object[key] then
      json_reply.wrong_shape('it rewrites "%s" in place of giving operations', key)
    end
  end
  local read = { operations = {} }
  for _, kind in ipairs(tables.sorted_keys(FIELDS)) do
    read.operations[kind] = read_operations(kind, object[kind] or {})
  end
  if object.context ~= nil then
    read.context, read.bad_context = read_context(object.context)
  end
  return read
end

---Redacts all of its texts in place.
---@param project Project
---@param read MemoryReply
---@param by_request boolean the built-in redaction alone will do
function reply.redact(project, read, by_request)
  ---@param said string
  ---@return string
  local function redacted(said)
    return redact.or_fail(project, text.valid(said), by_request)
  end
  for kind in pairs(FIELDS) do
    for _, operation in ipairs(read.operations[kind]) do
      for _, field in ipairs({ "text", "section", "reason" }) do
        operation[field] = operation[field] and redacted(operation[field])
      end
    end
  end
  local state = read.context
  if state then
    state.title, state.summary = redacted(state.title), redacted(state.summary)
    state.key_points = tables.filter_map(state.key_points, redacted)
    state.open_tasks = tables.filter_map(state.open_tasks, redacted)
  end
end

return reply
