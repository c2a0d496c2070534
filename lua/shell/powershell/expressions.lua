-- The values of PowerShell's expressions, and the effects of the commands inside them.
local dotnet = require("shell.powershell.dotnet")
local tables = require("base.tables")
local values = require("shell.powershell.values")

local expressions = {}

local CONSTANTS =
  { ["true"] = values.of("True"), ["false"] = values.of("False"), null = values.NOTHING }

---@param reader PwshReader
---@param nodes (string|PwshNode)[]
---@return PwshValue[]
local function each(reader, nodes)
  local list = {}
  for at, node in ipairs(nodes) do
    list[at] = type(node) == "string" and values.of(node)
      or expressions.value(reader, node --[[@as PwshNode]])
  end
  return list
end

---@param reader PwshReader
---@param name string
---@return PwshValue
local function variable(reader, name)
  if name == "pwd" then
    return values.of(reader.cwd)
  elseif name == "home" then
    return values.of(reader.scene.options.home)
  end
  return CONSTANTS[name] or reader.variables[name] or values.UNKNOWN
end

---A method's arguments. Commas bind tighter than operators in the tree, but here they come last.
---@param reader PwshReader
---@param body PwshStatement[]
---@return PwshValue[]
local function method_arguments(reader, body)
  local elements = #body == 1 and body[1].elements
  if not elements or elements[2] or elements[1].command or elements[1].redirections[1] then
    return { values.derived(reader.scene, { reader:repeated(body) }) }
  end
  local arguments, terms = {}, {}
  for _, term in ipairs(elements[1].terms) do
    for at, item in ipairs(term.items or { term }) do
      if at > 1 then
        table.insert(arguments, expressions.terms(reader, terms))
        terms = {}
      end
      table.insert(terms, item)
    end
  end
  table.insert(arguments, expressions.terms(reader, terms))
  return arguments
end

---@param reader PwshReader
---@param node PwshNode
---@return PwshValue
local function member(reader, node)
  local of = assert(node.of)
  local owner = expressions.value(reader, of)
  if node.called then
    local arguments = method_arguments(reader, assert(node.body))
    local setting = reader:setting("none")
    setting.cwd = reader.start
    return dotnet.call(reader.scene, setting, node, arguments, owner)
  elseif node.body then
    reader:capture(node.body)
  elseif node.name == "path" and (of.name == "pwd" or of.kind == "group") then
    return owner -- of a location
  elseif node.name == "fullname" then
    return { items = owner.items } -- only Get-Item gives a known object that has one
  end
  return values.derived(reader.scene, { owner })
end

---@param reader PwshReader
---@param node PwshNode
---@return PwshValue
function expressions.value(reader, node)
  local scene = reader.scene
  scene:spend()
  if node.kind == "text" then
    return values.concatenated(scene, each(reader, node.parts))
  elseif node.kind == "variable" then
    return variable(reader, node.name)
  elseif node.kind == "list" then
    return values.join(scene, each(reader, node.items))
  elseif node.kind == "group" then
    local value = reader:capture(node.body)
    return node.listed and tables.merge(value, { listed = true }) or value
  elseif node.kind == "member" then
    return member(reader, node)
  elseif node.kind == "block" then
    reader:set("_", values.UNKNOWN)
    return reader:repeated(node.body) -- whatever is given a block may run it
  elseif node.body then
    reader:capture(node.body)
  end
  return values.UNKNOWN
end

---@param reader PwshReader
---@param terms PwshNode[] operands and operators
---@return PwshValue
function expressions.terms(reader, terms)
  if #terms == 1 then
    return expressions.value(reader, terms[1])
  end
  local first = terms[1]
  if #terms == 2 and first.kind == "operator" and (first.name == "-not" or first.name == "!") then
    local truth = expressions.value(reader, terms[2]).truth
    return truth == nil and values.UNKNOWN or { items = { false }, truth = not truth }
  end
  local operands, only_adds = {}, true
  for at, term in ipairs(terms) do
    local is_operator = term.kind == "operator"
    only_adds = only_adds and (at % 2 == 0) == (is_operator and term.name == "+")
    if not is_operator then
      table.insert(operands, expressions.value(reader, term))
    end
  end
  -- With a list on its left, `+` adds an item instead.
  if only_adds and #terms == 2 * #operands - 1 and not operands[1].listed then
    return values.concatenated(reader.scene, operands)
  end
  return values.derived(reader.scene, operands)
end

return expressions
