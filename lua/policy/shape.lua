-- Checks plain data against a decision's contract.
local contract = require("script.contract")
local spelling = require("base.spelling")
local tables = require("base.tables")
local text = require("base.text")

---@class ShapeRules
---@field contract string
---@field of_facts? boolean `settings` and `now` are filled in, and an absent boolean counts as false
---@field partial? boolean any field may be left out

local shape = {}

local FILLED_IN = tables.set({ "settings", "now" })

---@param value any
---@return boolean
function shape.is_list(value)
  if type(value) ~= "table" then
    return false
  end
  local count = 0
  for _ in next, value do
    count = count + 1
    if value[count] == nil then
      return false
    end
  end
  return true
end

---@type table<string, fun(value: any): any>
local PRIMITIVES = {
  boolean = function(value)
    return type(value) == "boolean"
  end,
  string = function(value)
    return type(value) == "string"
  end,
  integer = function(value)
    return type(value) == "number" and math.tointeger(value)
  end,
  number = function(value)
    return type(value) == "number" and math.abs(value) < math.huge
  end,
  Settings = function(value)
    return type(value) == "table" -- its values are checked where they are set
  end,
}

---@param value any
---@return string
function shape.describe(value)
  if type(value) == "string" then
    return text.quote(text.ellipsize(value, 40))
  elseif type(value) == "table" or type(value) == "function" then
    return "a " .. type(value)
  end
  return type(value) == "userdata" and "null" or tostring(value)
end

---@type fun(rules: ShapeRules, node: TypeNode, value: any, path: string): string?
local check

---Keys beyond the contract are let through, unless one looks like a slip for a field left out.
---@param fields ContractField[]
---@param value table
---@param path string
---@return string? problem
local function find_slip(fields, value, path)
  local declared, absent = {}, {}
  for _, field in ipairs(fields) do
    declared[field.name] = true
    if value[field.name] == nil then
      table.insert(absent, field.name)
    end
  end
  for key in next, value do
    if type(key) ~= "string" then
      return ("%s takes named fields, and has the key %s"):format(path, shape.describe(key))
    end
    local meant = not declared[key] and spelling.nearest(key, absent)
    if meant then
      return ("%s has no field %s; did you mean %s?"):format(path, text.escape(key), meant)
    end
  end
  return nil
end

---@param rules ShapeRules
---@param node TypeNode
---@param value table
---@param path string
---@return string? problem
local function check_record(rules, node, value, path)
  local fields = contract.fields(rules.contract, node)
  local problem = find_slip(fields, value, path)
  for _, field in ipairs(fields) do
    local member = value[field.name]
    local has_default = rules.of_facts and (FILLED_IN[field.name] or field.type.name == "boolean")
    if problem then
      break
    elseif member ~= nil or not (field.optional or rules.partial or has_default) then
      problem = check(rules, field.type, member, path .. "." .. field.name)
    end
    if field.type.name == "integer" and not problem and member then
      value[field.name] = math.tointeger(member)
    end
  end
  return problem
end

---@param rules ShapeRules
---@param item TypeNode
---@param value table
---@param path string
---@return string? problem
local function check_items(rules, item, value, path)
  for index, member in ipairs(value) do
    local problem = check(rules, item, member, ("%s[%d]"):format(path, index))
    if problem then
      return problem
    end
  end
  return nil
end

function check(rules, node, value, path)
  local written, fits = node.written or "a table", false
  if PRIMITIVES[node.name] then
    fits = PRIMITIVES[node.name](value)
  elseif node.kind == "name" then
    local named = contract.find_type(rules.contract, node.name)
    return check(rules, assert(named, node.name .. " is in no contract"), value, path)
  elseif node.kind == "choice" then
    fits = node.words[value]
  elseif node.kind == "record" and type(value) == "table" then
    return check_record(rules, node, value, path)
  elseif node.kind == "list" and shape.is_list(value) then
    return check_items(rules, node.item, value, path)
  end
  if fits then
    return nil
  elseif value == nil then
    return ("%s is missing; it must be %s"):format(path, written)
  end
  return ("%s must be %s, not %s"):format(path, written, shape.describe(value))
end

---@param field ContractField
---@param value number|string
---@return string? problem
local function check_range(field, value)
  local least, most = field.description:match("%(([%d.]+) to ([%d.]+)[^)]*%)$")
  local size, wanted = value, ("from %s to %s"):format(least, most)
  if type(value) == "string" then
    -- Headings and tags tell a model who is speaking, so wording may hold neither.
    local is_plain_line = not (text.is_blank(value) or value:find("[%c#<]"))
    size = is_plain_line and text.length(value) or 0
    wanted = ("one line of %s to %s chars, without # or <"):format(least, most)
  end
  if size < tonumber(least) or size > tonumber(most) then
    return ("answer.%s must be %s, not %s"):format(field.name, wanted, shape.describe(value))
  end
  return nil
end

---A field that is left out keeps its value, so an unknown one would fail unnoticed.
---@param name string
---@param answer table
---@return string? problem
local function check_tuning(name, answer)
  local fields = tables.by_key(contract.types(name)[contract.of(name).answer].fields, "name")
  for _, key in ipairs(tables.sorted_keys(answer)) do
    local problem = fields[key] and check_range(fields[key], answer[key])
    if problem then
      return problem
    elseif not fields[key] and key ~= "reason" then
      local known = table.concat(tables.sorted_keys(fields), ", ")
      return ("answer has no field %s; choose from %s"):format(text.escape(key), known)
    end
  end
  return nil
end

---A whole number such as 3.0 in an integer field is made an integer on the way.
---@param name string
---@param answer any
---@return string? problem
function shape.check_answer(name, answer)
  local own = contract.of(name)
  local node = { kind = "name", name = own.answer }
  local problem = check({ contract = name, partial = own.tuning }, node, answer, "answer")
  if own.tuning and not problem then
    return check_tuning(name, answer)
  end
  return problem
end

---@param name string
---@param facts any
---@param partial? boolean any fact may be left out
---@return string? problem
function shape.check_facts(name, facts, partial)
  local node = { kind = "name", name = contract.of(name).facts }
  return check({ contract = name, of_facts = true, partial = partial }, node, facts, "facts")
end

return shape
