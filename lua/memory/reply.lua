-- Reads a model's reply into operations and a working state, all of it redacted.
local failure = require("base.failure")
local framing = require("model.framing")
local json = require("base.json")
local tables = require("base.tables")
local text = require("base.text")

---@class Reply
---@field operations Operations
---@field context? WorkingState
---@field bad_context? string what was wrong with a context that had to be left out

local reply = {}

local KEYS = { "add", "revise", "retire", "context" }
local FIELDS = {
  add = { text = "required", section = "optional" },
  revise = { id = "required", text = "required" },
  retire = { id = "required", reason = "optional" },
}
-- A rewritten document beside a sound context would otherwise pass for "nothing to remember".
local REWRITES = { "memory", "memory_markdown" }

---@param format string
local function wrong_shape(format, ...)
  failure.raise("the model's reply has the wrong shape: %s", format:format(...))
end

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
---@param clean fun(said: string): string
---@return table[]
local function read_operations(kind, items, clean)
  if not json.is_list(items) then
    wrong_shape('"%s" is not a list', kind)
  end
  return tables.map(items, function(item)
    if type(item) ~= "table" then
      wrong_shape('an item of "%s" is not an object', kind)
    end
    local operation = {}
    for _, field in ipairs(tables.sorted_keys(FIELDS[kind])) do
      local value = field == "id" and plain_id(item.id) or item[field]
      if type(value) == "string" and not text.is_blank(value) then
        operation[field] = clean(value)
      elseif FIELDS[kind][field] == "required" then
        wrong_shape('an item of "%s" has no "%s"', kind, field)
      end
    end
    return operation
  end)
end

---@param given any
---@param clean fun(said: string): string
---@return WorkingState? state
---@return string? problem
local function read_context(given, clean)
  if type(given) ~= "table" or type(given.summary) ~= "string" then
    return nil, "it has no summary"
  end
  local title = type(given.title) == "string" and given.title or ""
  local lists = {}
  for _, key in ipairs({ "key_points", "open_tasks" }) do
    local items = given[key] or {}
    lists[key] = json.is_list(items)
      and tables.map(items, function(item)
        return type(item) == "string" and clean(item) or nil
      end)
    if not lists[key] or #lists[key] < #items then
      return nil, ('its "%s" is not a list of strings'):format(key)
    end
  end
  return tables.merge(lists, { title = clean(title), summary = clean(given.summary) })
end

---Throws a failure that names the cause if the reply cannot be used.
---@param said string
---@param redacted fun(said: string): string
---@return Reply
function reply.read(said, redacted)
  local object = framing.object_in(said, KEYS)
  for _, key in ipairs(REWRITES) do
    if object[key] then
      wrong_shape('it rewrites "%s" in place of giving operations', key)
    end
  end
  ---@param value string
  ---@return string
  local function clean(value)
    return redacted(text.valid(value))
  end
  local read = { operations = {} }
  for _, kind in ipairs(tables.sorted_keys(FIELDS)) do
    read.operations[kind] = read_operations(kind, object[kind] or {}, clean)
  end
  if object.context ~= nil then
    read.context, read.bad_context = read_context(object.context, clean)
  end
  return read
end

return reply
