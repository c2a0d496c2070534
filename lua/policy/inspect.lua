-- Values written as Lua source, for people to read and to paste into a test.
local text = require("base.text")

local WIDTH, MAX_DEPTH = 96, 20
local KEYWORDS = " and break do else elseif end false for function goto if in local nil not or "
  .. "repeat return then true until while "
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

---@param value string
---@return string
local function quote(value)
  local special = utf8.len(value) and '[%c"\\]' or '[%c"\\\128-\255]'
  local escaped = value:gsub(special, function(char)
    return ESCAPES[char] or ("\\x%02X"):format(char:byte())
  end)
  return '"' .. escaped .. '"'
end

---Text of several lines, such as a notice, is shown as it reads.
---@param value string
---@return string?
local function long_string(value)
  if not value:find("\n.") or value:find("[\0-\8\11-\31\127]") or not utf8.len(value) then
    return nil
  end
  local level = ""
  while (value .. "]"):find("]" .. level .. "]", 1, true) do
    level = level .. "="
  end
  return ("[%s[\n%s]%s]"):format(level, value, level)
end

---@param a any
---@param b any
---@return boolean
local function key_order(a, b)
  if type(a) ~= type(b) then
    return type(a) < type(b)
  end
  return (type(a) == "number" or type(a) == "string") and a < b
end

---@param value any
---@param indent string
---@param open table<table, true> the tables that enclose `value`
---@return string
local function render(value, indent, open)
  if type(value) == "string" then
    return long_string(value) or quote(value)
  elseif type(value) == "function" then
    return "<function>"
  elseif math.type(value) == "float" and tonumber(tostring(value)) ~= value then
    return ("%.17g"):format(value) -- so that it reads back as the same number
  elseif type(value) ~= "table" then
    return tostring(value)
  elseif open[value] or #indent > 2 * MAX_DEPTH then
    return open[value] and "<cycle>" or "{ … }"
  end
  local inner, items, keys = indent .. "  ", {}, {}
  open[value] = true
  while rawget(value, #items + 1) ~= nil do
    items[#items + 1] = render(rawget(value, #items + 1), inner, open)
  end
  for key in next, value do
    if math.type(key) ~= "integer" or key < 1 or key > #items then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, key_order)
  for _, key in ipairs(keys) do
    local plain = type(key) == "string"
      and key:find("^[%a_][%w_]*$")
      and not KEYWORDS:find(" " .. key .. " ", 1, true)
    local label = plain and key
      or "[" .. (type(key) == "string" and quote(key) or render(key, inner, open)) .. "]"
    items[#items + 1] = label .. " = " .. render(rawget(value, key), inner, open)
  end
  open[value] = nil
  local line = #items == 0 and "{}" or "{ " .. table.concat(items, ", ") .. " }"
  if #indent + text.length(line) <= WIDTH - 16 and not line:find("\n") then
    return line
  end
  return "{\n" .. inner .. table.concat(items, ",\n" .. inner) .. ",\n" .. indent .. "}"
end

---@param value any
---@param indent? string what the line that it starts on begins with
---@return string
return function(value, indent)
  return render(value, indent or "", {})
end
