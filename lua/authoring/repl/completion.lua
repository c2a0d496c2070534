-- What Tab offers: names and fields, a decision's name in a string, and its facts in a table.
local columns = require("authoring.repl.columns")
local contract = require("script.contract")
local globals = require("script.globals")
local tables = require("base.tables")
local text = require("base.text")

---@param holder any
---@return string[]
local function keys_of(holder)
  local keys = {}
  for key in next, type(holder) == "table" and holder or {} do
    if type(key) == "string" and key:find("^[%a_][%w_]*$") then
      table.insert(keys, key)
    end
  end
  return keys
end

---@param before string what precedes the word
---@return string[]? keys if it begins a field in a table of facts or settings
local function fact_keys(before)
  local open = before:gsub("%b{}", ""):match("^(.*){[^{]*$")
  if not (open and before:find("[{,]%s*$")) then
    return nil
  end
  local name = open:match("([%w_/.]+)[\"']?[%s,(]*$")
  name = name and name:gsub("%.", "/")
  local home, class = "settings", "Settings"
  if tables.set(contract.names())[name] then
    home, class = name, contract.of(name).facts
  elseif not open:find("settings%s*=%s*$") then
    return nil
  end
  return tables.filter_map(
    contract.fields(home, assert(contract.find_type(home, class))),
    function(field)
      return field.name .. " = "
    end
  )
end

---@param typed string
---@param environment table
---@return string partial
---@return string[] candidates
local function candidates_for(typed, environment)
  local quote, quoted = typed:match("[%w_][%s(]*([\"'])([%w_/]*)$")
  if quote then
    return quoted,
      tables.filter_map(contract.names(), function(name)
        return name .. quote
      end)
  end
  local before, path, partial = typed:match("^(.-)([%w_.]-)([%w_]*)$")
  if path == "" then
    return partial, fact_keys(before) or tables.extend(keys_of(environment), globals.names)
  end
  local holder = environment ---@type any
  for key in path:gmatch("[^.]+") do
    holder = type(holder) == "table" and holder[key] or nil
  end
  return partial, keys_of(holder)
end

---@param typed string the line up to the cursor
---@param environment table
---@return string? insertion
---@return string? listing of the choices, if they have no more in common
return function(typed, environment)
  if typed:find("^%s+$") then
    return "  "
  end
  local partial, candidates = candidates_for(typed, environment)
  local fitting = tables.filter(tables.sorted_keys(tables.set(candidates)), function(candidate)
    return text.starts_with(candidate, partial)
  end)
  local common = fitting[1] or partial
  while fitting[1] and not text.starts_with(fitting[#fitting], common) do
    common = common:sub(1, -2)
  end
  if #common > #partial then
    return common:sub(#partial + 1)
  end
  local names = tables.filter_map(fitting, function(candidate)
    return candidate:match("^[%w_/]*")
  end)
  return nil, names[2] and columns(names)
end
