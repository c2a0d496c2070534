-- JSON values. lua-cjson parses; writing is ours, because cjson loses digits and key order.
-- Neither direction preserves a document byte for byte, so session logs never pass through here.
local cjson = require("cjson").new()
local core = require("core.json")

cjson.decode_invalid_numbers(false)

local json = { encode = core.encode }

---Written as `null`. Decoding gives it only inside arrays: a null member of an object is absent.
json.null = cjson.null

---Marks a table that must be written as `{}` when it is empty; unmarked, it would be `[]`.
---@generic T: table
---@param map T
---@return T
function json.object(map)
  return setmetatable(map, core.OBJECT)
end

---Marks lists of one length, by key, that are to be written as one list of objects. It spares a long
---list a table for each item.
---@generic T: table
---@param lists T
---@return T
function json.columns(lists)
  return setmetatable(lists, core.COLUMNS)
end

---True for a decoded array. An empty table could have been either, and counts as one.
---@param value any
---@return boolean
function json.is_list(value)
  return type(value) == "table" and (value[1] ~= nil or next(value) == nil)
end

---JavaScript writes half a surrogate pair after slicing an emoji, and cjson refuses it.
---@param source string
---@return string
local function replace_lone_surrogates(source)
  local low_half_at
  return (
    source:gsub("()\\(.)(%x?%x?%x?%x?)", function(at, letter, digits)
      local unit = letter == "u" and tonumber(digits, 16) or 0
      if unit & 0xF800 ~= 0xD800 or at == low_half_at then
        return nil
      elseif unit < 0xDC00 and source:find("^\\u[dD][c-fC-F]%x%x", at + 6) then
        low_half_at = at + 6
        return nil
      end
      return "\\ufffd"
    end)
  )
end

---cjson gives every number as a float and keeps nulls.
---@param value any
---@return any
local function tidy(value)
  local kind = type(value)
  if kind == "number" then
    return math.tointeger(value) or value
  elseif kind == "table" then
    for key, member in pairs(value) do
      if member == json.null and type(key) == "string" then
        value[key] = nil
      else
        value[key] = tidy(member)
      end
    end
  end
  return value
end

---Whole numbers come back as integers.
---@param source string
---@return any value nil if `source` is not JSON
---@return string? message
function json.decode(source)
  local ok, value = pcall(cjson.decode, source)
  if not ok and source:find("\\u[dD]") then
    ok, value = pcall(cjson.decode, replace_lone_surrogates(source))
  end
  if not ok then
    return nil, tostring(value)
  end
  return tidy(value)
end

return json
