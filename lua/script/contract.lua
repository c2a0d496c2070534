-- Reads the contracts in script/contracts/. Their LuaCATS annotations are the one description of
-- each decision: shapes are checked, editor types written and the reference generated from them.
-- A field's type is a name, a choice of quoted words, a list or a record.
local embedded = require("core.embedded")
local failure = require("base.failure")
local modules = require("base.modules")
local spelling = require("base.spelling")
local tables = require("base.tables")
local text = require("base.text")

---@class TypeNode
---@field kind "name"|"choice"|"list"|"record"
---@field written? string as in the annotation
---@field name? string
---@field words? table<string, true> of a choice, such as `"go"|"defer"`
---@field item? TypeNode of a list
---@field fields? ContractField[]
---@field parent? string the class that a record extends

---@class ContractField
---@field name string
---@field type TypeNode
---@field optional boolean
---@field description string

---@class Contract
---@field facts string the name of a class
---@field answer string likewise
---@field samples table[]
---@field tuning? boolean a script gives only the fields that it changes, each within the range that ends its description

local contract = {}

---The folders of a layer that hold further decisions.
contract.GROUPS = { "prompts", "limits" }

local FOLDER = "lua/script/contracts/"
local SHARED = { facts = true, settings = true }

---@type fun(source: string, at: integer): TypeNode, integer
local parse_type

---@param source string
---@param at integer just after the opening brace
---@return TypeNode, integer next
local function parse_record(source, at)
  local fields = {}
  while true do
    local name, mark, after = source:match("^[%s,]*([%w_]+)(%??):%s*()", at)
    if not name then
      return { kind = "record", fields = fields }, assert(source:match("^[%s,]*}()", at), source)
    end
    local field = { name = name, optional = mark == "?", description = "" }
    field.type, at = parse_type(source, after)
    table.insert(fields, field)
  end
end

---@param source string
---@param at integer
---@return TypeNode, integer next
local function parse_atom(source, at)
  local first = source:sub(at, at)
  if first == "{" then
    return parse_record(source, at + 1)
  elseif first == "(" then
    local inner, after = parse_type(source, at + 1)
    return inner, after + 1
  elseif first == '"' then
    local choice, after = source:match('^(["%w_|]+)()', at)
    local words = {}
    for word in choice:gmatch("[%w_]+") do
      words[word] = true
    end
    return { kind = "choice", words = words }, after
  end
  local name, after = source:match("^(%w+)()", at)
  return { kind = "name", name = assert(name, source) }, after
end

function parse_type(source, start)
  local node, at = parse_atom(source, start)
  while source:find("^%[%]", at) do
    node, at = { kind = "list", item = node }, at + 2
  end
  assert(not source:find("^[|?<]", at), "a contract cannot hold this kind of type: " .. source)
  node.written = source:sub(start, at - 1)
  return node, at
end

---@type table<string, table<string, TypeNode>> the classes and aliases of each file
local parsed = {}

---@param name string
---@return string
function contract.source(name)
  return assert(embedded.read(FOLDER .. name .. ".lua"), name)
end

---@param name string of a contract
---@return table<string, TypeNode>
function contract.types(name)
  if parsed[name] then
    return parsed[name]
  end
  local types, class = {}, nil
  for tag, rest in ("\n" .. contract.source(name)):gmatch("\n%-%-%-@(%l+) ([^\n]*)") do
    local word, mark, after = rest:match("^([%w_]+)([?:]?)%s*()")
    if tag == "class" then
      class = { kind = "record", fields = {}, parent = rest:match("^[%w_]+%s*:%s*([%w_]+)") }
      types[word] = class
    elseif tag == "alias" then
      types[word] = parse_type(rest, after)
    elseif tag == "field" then
      local node, stop = parse_type(rest, after)
      local field = { name = word, type = node, optional = mark == "?" }
      field.description = text.trim(rest:sub(stop))
      table.insert(assert(class).fields, field)
    end
  end
  parsed[name] = types
  return types
end

---@type string[]?
local files

---@return string[] names of the decisions, and of the files that only declare types
function contract.files()
  files = files or modules.find("^" .. FOLDER .. "(.+)%.lua$")
  return files
end

---@return string[] names of the decisions, sorted
function contract.names()
  return tables.filter(contract.files(), function(name)
    return not SHARED[name] and embedded.read("policies/" .. name .. ".lua")
  end)
end

---Finds a class or an alias, which another contract may have declared.
---@param name string of the contract to look in first
---@param type_name string
---@return TypeNode?
---@return string? home the contract that declares it
function contract.find_type(name, type_name)
  for _, homes in ipairs({ { name, "facts", "settings" }, contract.files() }) do
    for _, home in ipairs(homes) do
      if contract.types(home)[type_name] then
        return contract.types(home)[type_name], home
      end
    end
  end
  return nil
end

---A record's own fields, then those it inherits.
---@param name string of the contract
---@param record TypeNode
---@return ContractField[]
function contract.fields(name, record)
  local parent = record.parent and contract.find_type(name, record.parent)
  local own = assert(record.fields)
  return parent and tables.joined(own, contract.fields(name, parent)) or own
end

---@type table<string, Contract>
local known = {}

---Throws a usage failure for a name that is no decision.
---@param name any
---@param names? string[] to suggest, if not just the decisions
---@return Contract
function contract.of(name, names)
  if not known[name] and not tables.set(contract.names())[name] then
    names = names or contract.names()
    local near = spelling.nearest(tostring(name), names)
    failure.usage(
      "%s is not a decision; %s",
      text.ellipsize(text.quote(tostring(name)), 60),
      near and ("did you mean %s?"):format(near) or "choose from " .. table.concat(names, ", ")
    )
  end
  known[name] = known[name] or require("script.contracts." .. name:gsub("/", "."))
  return known[name]
end

return contract
