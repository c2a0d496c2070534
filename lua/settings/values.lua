-- Checks values against their declarations in policies/settings.lua.
local json = require("base.json")
local scripted = require("settings.scripted")
local spelling = require("base.spelling")
local tables = require("base.tables")
local text = require("base.text")

---@class SettingDeclaration
---@field type "boolean"|"integer"|"count"|"number"|"string"|"choice"|"language"|"names"|"threshold"|"retired"
---a count is an integer that may be written with a fraction, and is rounded
---@field default? any
---@field description? string
---@field min? number
---@field max? number
---@field choices? string[]
---@field aliases? string[] other names that mean the same
---@field not_below? string a setting that this one may not be less than
---@field together_with? string a setting that must be set whenever this one is
---@field project? "never"|"lower" what a project's own settings.lua may do with it

local values = {}

local LARGEST_EXACT_INTEGER = 2 ^ 53

---@return table<string, SettingDeclaration>
function values.declarations()
  return scripted.declarations()
end

---@param value any
---@param declaration SettingDeclaration
---@return boolean
local function in_range(value, declaration)
  return type(value) == "number"
    and value >= declaration.min
    and value <= (declaration.max or LARGEST_EXACT_INTEGER)
end

---@param noun string
---@return fun(declaration: SettingDeclaration): string
local function range_of(noun)
  return function(declaration)
    if declaration.max then
      return ("%s from %s to %s"):format(noun, declaration.min, declaration.max)
    end
    return ("%s of at least %s"):format(noun, declaration.min)
  end
end

---@param value any
---@return string[]?
local function accept_names(value)
  if not json.is_list(value) then
    return nil
  end
  for key, name in pairs(value) do
    local bare = type(name) == "string" and name:find("^[^/\\\0]+$") and not name:find("^%.%.?$")
    if math.type(key) ~= "integer" or not bare then
      return nil
    end
  end
  return value
end

---Reads "12000" or "1.5k".
---@param written string
---@return number?
function values.parse_amount(written)
  local digits, thousands = written:lower():match("^(%d+%.?%d*)(k?)$")
  return digits and tonumber(digits) * (thousands == "k" and 1000 or 1)
end

---The settings that a `handoffThreshold` stands for.
---@param value any
---@return table<string, any>?
local function expand_threshold(value)
  local written = text.trim(tostring(value)):lower()
  if written == "auto" then
    return { handoffAdaptive = true }
  end
  local digits, unit = written:match("^([%d.]+) ?([k%%]?)$")
  local amount = digits and tonumber(digits)
  local declared = values.declarations()
  if not amount then
    return nil
  elseif unit == "k" or (unit == "" and amount > declared.handoffThresholdRatio.max * 100) then
    amount = amount * (unit == "k" and 1000 or 1)
    local fits = amount >= 1 and in_range(amount, declared.handoffThresholdTokens)
    return fits and { handoffAdaptive = false, handoffThresholdTokens = math.floor(amount + 0.5) }
      or nil
  end
  local ratio = (unit == "%" or amount > 1) and amount / 100 or amount
  if in_range(ratio, declared.handoffThresholdRatio) then
    return { handoffAdaptive = false, handoffThresholdRatio = ratio, handoffThresholdTokens = 0 }
  end
  return nil
end

---@class SettingType
---@field accept fun(value: any, declaration: SettingDeclaration): any the value to use, or nil
---@field expected string|fun(declaration: SettingDeclaration): string

---@type table<string, SettingType>
local TYPES = {
  boolean = {
    expected = "true or false",
    accept = function(value)
      if type(value) == "boolean" then
        return value
      end
    end,
  },
  integer = {
    expected = range_of("a whole number"),
    accept = function(value, declaration)
      return in_range(value, declaration) and math.tointeger(value) or nil
    end,
  },
  count = {
    expected = range_of("a number"),
    accept = function(value, declaration)
      return in_range(value, declaration) and math.floor(value + 0.5) or nil
    end,
  },
  number = {
    expected = range_of("a number"),
    accept = function(value, declaration)
      return in_range(value, declaration) and value or nil
    end,
  },
  string = {
    expected = "text",
    accept = function(value)
      return type(value) == "string" and text.trim(value) or nil
    end,
  },
  choice = {
    expected = function(declaration)
      return table.concat(declaration.choices, " or ")
    end,
    accept = function(value, declaration)
      local choice = type(value) == "string" and value:lower()
      return tables.set(declaration.choices)[choice] and choice or nil
    end,
  },
  language = {
    expected = "auto or a language code such as en or zh",
    accept = function(value)
      local code = type(value) == "string" and value:lower() or ""
      local known = code == "auto" or code:find("^%l%l%l?$") or code:find("^%l%l%l?%-[%w-]+$")
      return known and code or nil
    end,
  },
  names = {
    expected = 'a list of bare folder names, with no slashes and not "." or ".."',
    accept = accept_names,
  },
  threshold = {
    expected = "auto, a ratio from 0.1 to 0.95 (or 10% to 95%), or a token count such as 400k",
    accept = expand_threshold,
  },
}

---What a setting takes, in words.
---@param declaration SettingDeclaration
---@return string
function values.expected(declaration)
  local expected = TYPES[declaration.type].expected
  return type(expected) == "string" and expected or expected(declaration)
end

---@param key any
---@return string? name the declared name for a key or one of its aliases
function values.declared_name(key)
  local declarations = values.declarations()
  if declarations[key] then
    return key
  end
  for name, declaration in pairs(declarations) do
    if tables.set(declaration.aliases or {})[key] then
      return name
    end
  end
  return nil
end

---@param key any
---@return string
local function unknown(key)
  local message = ("%s is not a setting"):format(text.ellipsize(text.escape(tostring(key)), 80))
  local near = spelling.nearest(tostring(key), tables.sorted_keys(values.declarations()))
  return near and ("%s; did you mean %s?"):format(message, near) or message
end

---@param key any a setting's name or alias
---@param value any
---@return table<string, any>? assignments by declared name: a shorthand makes several
---@return string? problem
function values.check(key, value)
  local name = values.declared_name(key)
  if not name then
    return nil, unknown(key)
  end
  local declaration = values.declarations()[name]
  if declaration.type == "retired" then
    return {}
  end
  local accepted = TYPES[declaration.type].accept(value, declaration)
  if accepted == nil then
    local encodable, given = pcall(json.encode, value)
    given = encodable and text.ellipsize(given, 60) or "that " .. type(value)
    return nil, ("%s must be %s, not %s"):format(key, values.expected(declaration), given)
  end
  return declaration.type == "threshold" and accepted or { [name] = accepted }
end

return values
