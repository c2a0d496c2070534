-- Reads JSON and notes where each value stands, which base/json.lua cannot.
local json = require("base.json")
local place = require("document.place")

---@class JsonNode
---@field kind "object"|"array"|"scalar"
---@field first integer the offset of its first byte
---@field last integer
---@field value any as plain Lua, with `json.null` for null
---@field items JsonNode[]? of an object or an array
---@field key string|integer its name or index in its container
---@field start integer where its name begins, or `first` if it has none

local LITERALS = { ["true"] = true, ["false"] = false, null = json.null }
local CONTAINERS = {
  ["{"] = { kind = "object", closer = "}" },
  ["["] = { kind = "array", closer = "]" },
}

---@param word string
---@return boolean
local function is_number(word)
  local rest = word:match("^%-?0(.*)") or word:match("^%-?[1-9]%d*(.*)")
  return rest ~= nil and rest:gsub("^%.%d+", ""):gsub("^[eE][+-]?%d+$", "") == ""
end

---Throws a failure that names the place, unless `source` is JSON.
---@param file string
---@param source string
---@return JsonNode
return function(file, source)
  local at = place.start(source)

  ---@param expected string
  local function refuse(expected)
    local found = source:find("^/[/*]", at) and ", and JSON has no comments" or ""
    place.refuse(file, source, at, ("not valid JSON: expected %s%s"):format(expected, found))
  end

  ---@return string byte the next that is not white space
  local function peek()
    at = source:find("[^ \t\r\n]", at) or #source + 1
    return source:sub(at, at)
  end

  ---@return string
  local function read_string()
    local first, has_escapes = at, false
    at = source:find('["\\\0-\31]', at + 1) or #source + 1
    while source:sub(at, at) == "\\" do
      if not (source:find('^["\\/bfnrt]', at + 1) or source:find("^u%x%x%x%x", at + 1)) then
        refuse("an escape; a backslash is written \\\\")
      end
      has_escapes = true
      at = source:find('["\\\0-\31]', at + 2) or #source + 1
    end
    if source:sub(at, at) ~= '"' then
      refuse("a closing quotation mark")
    end
    at = at + 1
    if has_escapes then
      return (json.decode(source:sub(first, at - 1)))
    end
    return source:sub(first + 1, at - 2)
  end

  ---@return any
  local function read_word()
    local word = source:match("^[%w.+-]*", at)
    local value = LITERALS[word]
    if value == nil then
      value = is_number(word) and tonumber(word) or refuse("a value")
    end
    at = at + #word
    return value
  end

  ---@return string
  local function read_name()
    if peek() ~= '"' then
      refuse("a name in quotation marks")
    end
    local name = read_string()
    if peek() ~= ":" then
      refuse("a colon")
    end
    at = at + 1
    return name
  end

  ---@param depth integer
  ---@return JsonNode
  local function read_value(depth)
    local opener = peek()
    local container, first = CONTAINERS[opener], at
    if not container then
      local value = opener == '"' and read_string() or read_word()
      return { kind = "scalar", first = first, last = at - 1, value = value, key = 0, start = first }
    elseif depth > place.MAX_DEPTH then
      refuse(("at most %d levels of nesting"):format(place.MAX_DEPTH))
    end
    local items, value = {}, {}
    at = at + 1
    while peek() ~= container.closer do
      if items[1] then
        if peek() ~= "," then
          refuse("a comma or " .. container.closer)
        end
        at = at + 1
        peek()
      end
      local start = at
      local key = container.kind == "object" and read_name() or #items + 1
      local item = read_value(depth + 1)
      item.key, item.start, value[key] = key, start, item.value
      table.insert(items, item)
    end
    at = at + 1
    local kind, last = container.kind, at - 1
    return {
      kind = kind,
      first = first,
      last = last,
      value = value,
      items = items,
      key = 0,
      start = first,
    }
  end

  place.check_encoding(file, source)
  local root = read_value(1)
  if peek() ~= "" then
    refuse("the end of the file")
  end
  return root
end
