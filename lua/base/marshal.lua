-- Plain Lua data as bytes, for another thread or process. Unlike JSON it keeps strings that are
-- not UTF-8, and tells integers from floats. Metatables are dropped.
local marshal = {}

local MAX_DEPTH = 64

---@param value any
---@param depth integer
---@param add fun(bytes: string)
local function write(value, depth, add)
  local kind = math.type(value) or type(value)
  if kind == "string" then
    add(string.pack("<c1s4", "s", value))
  elseif kind == "integer" then
    add(string.pack("<c1j", "i", value))
  elseif kind == "float" then
    add(string.pack("<c1n", "f", value))
  elseif kind == "boolean" then
    add(value and "T" or "F")
  elseif kind == "nil" or kind == "userdata" then -- userdata: JSON's null
    add("-")
  elseif kind ~= "table" then
    error(("a %s is not plain data"):format(kind), 0)
  elseif depth == MAX_DEPTH then
    error(("a table contains itself or is nested over %d deep"):format(MAX_DEPTH), 0)
  else
    add("{")
    for key, member in next, value do
      write(key, depth + 1, add)
      write(member, depth + 1, add)
    end
    add("}")
  end
end

---Throws on functions, cycles and more than `max_bytes`.
---@param value any
---@param max_bytes? integer
---@return string
function marshal.encode(value, max_bytes)
  local parts, size = {}, 0
  write(value, 0, function(bytes)
    size = size + #bytes
    if max_bytes and size > max_bytes then
      error(("the value is larger than %d bytes"):format(max_bytes), 0)
    end
    parts[#parts + 1] = bytes
  end)
  return table.concat(parts)
end

local FORMATS = { s = "<s4", i = "<j", f = "<n" }
local CONSTANTS = { T = true, F = false }

---@param bytes string
---@param at integer
---@return any value, integer next
local function read(bytes, at)
  local tag = string.unpack("c1", bytes, at)
  at = at + 1
  if FORMATS[tag] then
    return string.unpack(FORMATS[tag], bytes, at)
  elseif tag ~= "{" then
    return CONSTANTS[tag], at
  end
  local value = {}
  while bytes:sub(at, at) ~= "}" do
    local key
    key, at = read(bytes, at)
    value[key], at = read(bytes, at)
  end
  return value, at + 1
end

---@param bytes string
---@return any
function marshal.decode(bytes)
  return (read(bytes, 1))
end

return marshal
