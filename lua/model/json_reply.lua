-- Finds the JSON in a model's reply. It may stand inside other text, where a parser cannot be asked
-- where a value ends.
local failure = require("base.failure")
local json = require("base.json")
local jsonl = require("core.jsonl")
local tables = require("base.tables")

local json_reply = {}

---@param source string
---@param opening integer at the opening quote
---@return integer? closing nil if the string is cut off
function json_reply.string_end(source, opening)
  local at = source:find('["\\]', opening + 1)
  while at and source:sub(at, at) == "\\" do
    at = source:find('["\\]', at + 2)
  end
  return at
end

---@param source string
---@param opening integer at the opening brace
---@return integer? closing nil if the object is cut off
function json_reply.object_end(source, opening)
  local depth = 0
  local at = opening ---@type integer?
  while at do
    local mark = source:sub(at, at)
    if mark == '"' then
      at = json_reply.string_end(source, at)
    else
      depth = depth + (mark == "{" and 1 or -1)
      if depth == 0 then
        return at
      end
    end
    at = at and source:find('[{}"]', at + 1)
  end
  return nil
end

---The JSON object in a reply, with any code fence or prose around it. Of several, it is the first
---that has one of `keys`, else an empty one. Throws a failure that names the cause if there is none.
---@param reply string
---@param keys string[]
---@return table
function json_reply.object_in(reply, keys)
  local opening, empty = reply:find('{%s*["}]'), nil
  local problem = "holds no JSON object"
  while opening do
    local closing = json_reply.object_end(reply, opening)
    if not closing then
      failure.raise("the model's reply is JSON that was cut off")
    end
    local written = reply:sub(opening, closing)
    local object = json.decode(written)
    for _, key in ipairs(keys) do
      -- Looked for in the text, because a null member is absent once decoded.
      if object and jsonl.pick(written, key) then
        return object
      end
    end
    if not object then
      problem, empty = "is not valid JSON", false
    elseif next(object) then
      problem, empty = "has none of the keys " .. table.concat(keys, ", "), false
    elseif empty == nil then
      empty = object
    end
    opening = reply:find('{%s*["}]', closing)
  end
  return empty or failure.raise("the model's reply %s", problem)
end

---Throws: the reply is JSON, but not what was asked for.
---@param format string
function json_reply.wrong_shape(format, ...)
  failure.raise("the model's reply has the wrong shape: %s", format:format(...))
end

---@param list any[]
---@return string[]
function json_reply.strings_in(list)
  return tables.filter(list, function(item)
    return type(item) == "string"
  end)
end

return json_reply
