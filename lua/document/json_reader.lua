-- Reads JSON and notes where each value stands, which base/json.lua cannot.
local json = require("base.json")
local jsonl = require("core.jsonl")
local place = require("document.place")

---@class JsonNode
---@field kind "object"|"array"|"scalar"
---@field first integer the offset of its first byte
---@field last integer
---@field items JsonNode[]? of an object or an array
---@field key string|integer its name or index in its container
---@field start integer where its name begins, or `first` if it has none

local IS_LITERAL = { ["true"] = true, ["false"] = true, null = true }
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

  local function skip_string()
    at = source:find('["\\\0-\31]', at + 1) or #source + 1
    while source:sub(at, at) == "\\" do
      if not (source:find('^["\\/bfnrt]', at + 1) or source:find("^u%x%x%x%x", at + 1)) then
        refuse("an escape; a backslash is written \\\\")
      end
      at = source:find('["\\\0-\31]', at + 2) or #source + 1
    end
    if source:sub(at, at) ~= '"' then
      refuse("a closing quotation mark")
    end
    at = at + 1
  end

  local function skip_word()
    local word = source:match("^[%w.+-]*", at)
    if not (IS_LITERAL[word] or is_number(word)) then
      refuse("a value")
    end
    at = at + #word
  end

  ---@return string
  local function read_name()
    if peek() ~= '"' then
      refuse("a name in quotation marks")
    end
    local first = at
    skip_string()
    local name = source:sub(first + 1, at - 2)
    if peek() ~= ":" then
      refuse("a colon")
    end
    at = at + 1
    return name:find("\\", 1, true) and json.decode('"' .. name .. '"') or name
  end

  local read_value

  ---@param node JsonNode a container
  ---@param depth integer
  ---@return JsonNode[]
  local function read_items(node, depth)
    local items, closer = {}, CONTAINERS[source:sub(node.first, node.first)].closer
    at = node.first + 1
    while peek() ~= closer do
      if items[1] then
        if peek() ~= "," then
          refuse("a comma or " .. closer)
        end
        at = at + 1
        if peek() == closer then
          refuse("more after the comma; JSON has none before " .. closer)
        end
      end
      local start = at
      local key = node.kind == "object" and read_name() or #items + 1
      table.insert(items, read_value(key, start, depth + 1))
    end
    at = at + 1
    return items
  end

  -- A host's state may fill megabytes, of which an edit looks into little.
  local on_demand = {
    __index = function(node, field)
      if field == "items" then
        node.items = read_items(node, 1)
      end
      return rawget(node, field)
    end,
  }

  ---@param key string|integer
  ---@param start integer
  ---@param depth integer
  ---@return JsonNode
  function read_value(key, start, depth)
    local opener = peek()
    local container = CONTAINERS[opener]
    local node = { kind = "scalar", key = key, start = start, first = at, last = at }
    if opener == '"' then
      skip_string()
    elseif not container then
      skip_word()
    elseif depth > place.MAX_DEPTH then
      refuse(("at most %d levels of nesting"):format(place.MAX_DEPTH))
    else
      node.kind, at = container.kind, at + jsonl.measure(source, at)
      if at > node.first then
        setmetatable(node, on_demand)
      else
        node.items = read_items(node, depth) -- to find the place of the fault
      end
    end
    node.last = at - 1
    return node
  end

  place.check_encoding(file, source)
  local root = read_value(1, at, 1)
  if peek() ~= "" then
    refuse("the end of the file")
  end
  return root
end
