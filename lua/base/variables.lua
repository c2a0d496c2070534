-- Reads the environment that a call is made in: that of a session's hooks, or of a terminal command.
local system = require("base.system")
local text = require("base.text")

---@alias Environment table<string, string>

local variables = {}

local WINDOWS = system.name == "windows"

---@param environment Environment
---@param name string
---@return string?
local function lookup(environment, name)
  if WINDOWS then
    for other, value in pairs(environment) do
      if other:upper() == name:upper() then
        return value
      end
    end
  end
  return environment[name]
end

---The first of them that is not blank, trimmed: a `.env` file may have had CRLF line ends.
---@param environment Environment
---@param ... string names
---@return string? value
---@return string? name
function variables.first(environment, ...)
  for _, name in ipairs({ ... }) do
    local value = text.trim(lookup(environment, name) or "")
    if value ~= "" then
      return value, name
    end
  end
  return nil
end

---@param environment Environment
---@param name string of one that lists folders, as PATH does
---@return fun(): string?
function variables.folders(environment, name)
  return (variables.first(environment, name) or ""):gmatch(WINDOWS and '[^;"]+' or "[^:]+")
end

return variables
