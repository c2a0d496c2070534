-- Reads an environment as a table: this process's, or that of a session's hooks.
local filepath = require("base.filepath")
local fs = require("base.fs")
local system = require("base.system")
local text = require("base.text")

---@alias Environment table<string, string>

local variables = {}

local WINDOWS = system.name == "windows"

---@param environment Environment
---@param name string
---@return string name as the environment spells it, since Windows ignores its case
local function spelling_of(environment, name)
  if WINDOWS then
    for other in pairs(environment) do
      if other:upper() == name:upper() then
        return other
      end
    end
  end
  return name
end

---The first of them that is not blank, trimmed: a `.env` file may have had CRLF line ends.
---@param environment Environment
---@param ... string names
---@return string? value
---@return string? name
function variables.first(environment, ...)
  for _, name in ipairs({ ... }) do
    local spelt = spelling_of(environment, name)
    local value = text.trim(environment[spelt] or "")
    if value ~= "" then
      return value, spelt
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

---@param environment Environment
---@param name string
---@param extensions string[] of the files that Windows is to run
---@return string[] paths of the programs of that name, in the order of PATH, without its relative folders
function variables.programs(environment, name, extensions)
  local found = {}
  for folder in variables.folders(environment, "PATH") do
    for _, extension in ipairs(WINDOWS and extensions or { "" }) do
      local path = filepath.join(filepath.native(folder), name .. extension)
      if filepath.is_absolute(path) and fs.kind(path) == "file" and fs.access(path, "X") then
        table.insert(found, path)
      end
    end
  end
  return found
end

---@param environment Environment
---@param is_wanted? fun(name: string): any by default, all are
---@return string[] assignments NAME=value, as a new process is given them
function variables.list(environment, is_wanted)
  local list = {}
  for name, value in pairs(environment) do
    if not is_wanted or is_wanted(name) then
      table.insert(list, name .. "=" .. value)
    end
  end
  return list
end

return variables
