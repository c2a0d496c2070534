-- Binds a cmdlet's arguments to its parameters.
local tables = require("base.tables")
local values = require("shell.powershell.values")

local parameters = {}

---@class PwshArgument
---@field node PwshNode
---@field value? PwshValue absent for a parameter without a colon

---By the parameter's full name, in lower case. A switch that is off is absent.
---@alias PwshArguments table<string, PwshValue?>

---@class PwshParameter
---@field name string
---@field switch boolean

---@class PwshSignature
---@field spellings table<string, PwshParameter>
---@field positional string[]

---@param text string such as "path@ literalpath,lp force!": `@` is positional, `!` a switch, and aliases follow commas
---@return PwshSignature
function parameters.signature(text)
  local signature = { spellings = {}, positional = {} }
  for names, mark in text:gmatch("([%a,]+)([@!]?)") do
    local parameter = { name = names:match("%a+"), switch = mark == "!" }
    for spelling in names:gmatch("%a+") do
      signature.spellings[spelling] = parameter
    end
    if mark == "@" then
      table.insert(signature.positional, parameter.name)
    end
  end
  return signature
end

local COMMON = parameters.signature([[
  debug,db! verbose,vb! erroraction,ea warningaction,wa informationaction,infa progressaction,proga
  errorvariable,ev warningvariable,wv informationvariable,iv outvariable,ov outbuffer,ob
  pipelinevariable,pv
]])

---@param signature PwshSignature
---@param start string
---@return PwshParameter? parameter none if several begin so. A cmdlet's own come before the common ones
local function find(signature, start)
  local exact = signature.spellings[start] or COMMON.spellings[start]
  if exact then
    return exact
  end
  for _, spellings in ipairs({ signature.spellings, COMMON.spellings }) do
    local found = {}
    for spelling, parameter in pairs(spellings) do
      if spelling:sub(1, #start) == start then
        found[parameter] = true
      end
    end
    local first = next(found)
    if first then
      return not next(found, first) and first or nil
    end
  end
  return nil
end

---@param signature PwshSignature
---@param arguments PwshArgument[]
---@return PwshArguments? given nil if they do not fit, or it is unknown how
function parameters.bind(signature, arguments)
  local given, unnamed, waiting = {}, {}, nil
  for _, argument in ipairs(arguments) do
    local node, value = argument.node, argument.value
    if node.kind == "parameter" then
      local parameter = node.name and find(signature, node.name)
      if not parameter or waiting or given[parameter.name] then
        return nil
      elseif not parameter.switch then
        given[parameter.name], waiting = value, not value and parameter.name
      elseif not value or values.text(value) == "True" then
        given[parameter.name] = values.NOTHING
      elseif values.text(value) ~= "False" then
        return nil
      end
    elseif waiting then
      given[waiting], waiting = value, nil
    elseif node.written ~= "--" then
      table.insert(unnamed, value)
    end
  end
  local open = tables.filter(signature.positional, function(name)
    return not (given[name] or (name == "path" and given.literalpath))
  end)
  if waiting or #unnamed > #open then
    return nil
  end
  for position, value in ipairs(unnamed) do
    given[open[position]] = value
  end
  return given
end

return parameters
