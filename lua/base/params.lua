-- Checks a request's parameters against a method's declaration. Undeclared ones are let through,
-- so that a newer host can talk to an older engine.
local failure = require("base.failure")
local filepath = require("base.filepath")
local json = require("base.json")
local tables = require("base.tables")

local params = {}

---@param kind type
---@return fun(value: any): boolean
local function is(kind)
  return function(value)
    return type(value) == kind
  end
end

---@type table<string, { expected: string, test: fun(value: any): any }>
local TYPES = {
  string = { expected = "a string", test = is("string") },
  session = { expected = "a string", test = is("string") },
  boolean = { expected = "true or false", test = is("boolean") },
  number = { expected = "a number", test = is("number") },
  integer = {
    expected = "a whole number",
    test = function(value)
      return math.type(value) == "integer"
    end,
  },
  path = {
    expected = "an absolute path",
    test = function(value)
      return type(value) == "string"
        and filepath.is_absolute(filepath.native(value))
        and (value:find("^[/\\]") or value:find("^%a:[/\\]")) -- not `C:name`
        and not value:find("\0", 1, true)
    end,
  },
  list = { expected = "an array", test = json.is_list },
  object = {
    expected = "an object",
    test = function(value)
      return type(value) == "table" and value[1] == nil
    end,
  },
}

---@type table<table, { name: string, type: table, optional: boolean }[]> by declaration
local parsed = setmetatable({}, { __mode = "k" })

---@param declared table<string, string>
---@return { name: string, type: table, optional: boolean }[]
local function parse(declared)
  parsed[declared] = tables.filter_map(tables.sorted_keys(declared), function(name)
    local kind, optional = declared[name]:match("^(%a+)(%??)$")
    return { name = name, type = TYPES[kind], optional = optional == "?" }
  end)
  return parsed[declared]
end

---Throws a usage failure that names the wrong parameter.
---@param declared table<string, string> a key of TYPES each, with "?" after it if optional
---@param given any
function params.check(declared, given)
  if not TYPES.object.test(given) then
    failure.usage("params must be an object")
  end
  for _, param in ipairs(parsed[declared] or parse(declared)) do
    local value = given[param.name]
    if not (value == nil and param.optional or param.type.test(value)) then
      failure.usage("%s must be %s", param.name, param.type.expected)
    end
  end
end

return params
