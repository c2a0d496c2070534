-- All that a script can reach. It is a list of what is allowed, so a newer Lua cannot widen it.
local tables = require("base.tables")
local wk = require("script.helpers")

---@param source table
---@param names string
---@return table
local function pick(source, names)
  local picked = {}
  for name in names:gmatch("%S+") do
    picked[name] = source[name]
  end
  return picked
end

local ALLOWED = tables.merge(
  pick(
    _G,
    "assert error ipairs next pairs pcall rawequal rawget rawlen rawset select tonumber tostring "
      .. "type xpcall _VERSION"
  ),
  {
    wk = wk,
    string = pick(
      string,
      "byte char find format gmatch gsub len lower match rep reverse sub upper"
    ),
    table = pick(table, "concat insert move pack remove sort unpack"),
    utf8 = pick(utf8, "char charpattern codepoint codes len offset"),
    math = pick(
      math,
      "abs ceil exp floor fmod huge log max maxinteger min mininteger modf pi sqrt tointeger type"
    ),
  }
)

---The strings' metatable is shared with the worker's own code, so it stays hidden.
---@param value any
---@return table?
function ALLOWED.getmetatable(value)
  return type(value) == "table" and getmetatable(value) or nil
end

---A finalizer would run during some other script's call.
---@param value table
---@param metatable table?
---@return table
function ALLOWED.setmetatable(value, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("a policy cannot use __gc", 2)
  end
  return setmetatable(value, metatable)
end

-- A library is copied on first use, so what one script does to it stays its own.
local ON_DEMAND = {
  __metatable = false,
  __index = function(globals, name)
    local value = ALLOWED[name]
    if value ~= nil then
      value = type(value) == "table" and tables.merge(value) or value
      rawset(globals, name, value)
    end
    return value
  end,
}

local globals = { names = tables.sorted_keys(ALLOWED) }

---@param own table further globals, such as `print`; this table becomes the environment
---@return table
function globals.new(own)
  own._G = own
  return setmetatable(own, ON_DEMAND)
end

return globals
