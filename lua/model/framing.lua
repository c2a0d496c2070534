-- Keeps data apart from what surrounds it, in a prompt and in a reply.
local failure = require("base.failure")
local json = require("base.json")
local jsonl = require("core.jsonl")
local scan = require("model.json_scan")

local framing = {}

---Makes text unable to open or close a prompt's sections. Any other markup stays as it is.
---@param source string
---@param tags table<string, true> the sections' tag names, in lower case
---@return string
function framing.escape_tags(source, tags)
  return (
    source:gsub("<([%s/]*)([%w_-]*)", function(gap, name)
      return tags[name:lower()] and "&lt;" .. gap .. name or nil
    end)
  )
end

---One section of a prompt, which the text in it cannot leave.
---@param tag string
---@param source string
---@param tags table<string, true> all the prompt's tag names, in lower case
---@return string
function framing.enclose(tag, source, tags)
  assert(tags[tag], tag)
  return ("<%s>\n%s\n</%s>"):format(tag, framing.escape_tags(source, tags), tag)
end

---The JSON object in a reply, with any code fence or prose around it. Of several, it is the first
---that has one of `keys`, else an empty one. Throws a failure that names the cause if there is none.
---@param reply string
---@param keys string[]
---@return table
function framing.object_in(reply, keys)
  local opening, empty = reply:find('{%s*["}]'), nil
  local problem = "holds no JSON object"
  while opening do
    local closing = scan.object_end(reply, opening)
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

return framing
