-- PowerShell's own names for its commands.
local system = require("base.system")

local names = {}

---@param text string
---@return table<string, true> its words
function names.set(text)
  local set = {}
  for word in text:gmatch("%S+") do
    set[word] = true
  end
  return set
end

local ALIASES = {
  ["add-content"] = "ac",
  ["clear-content"] = "clc",
  ["compare-object"] = "compare diff",
  ["copy-item"] = "copy cp cpi",
  ["export-csv"] = "epcsv",
  ["foreach-object"] = "% foreach",
  ["format-list"] = "fl",
  ["format-table"] = "ft",
  ["get-childitem"] = "dir gci ls",
  ["get-command"] = "gcm",
  ["get-content"] = "cat gc type",
  ["get-item"] = "gi",
  ["get-location"] = "gl pwd",
  ["get-process"] = "gps ps",
  ["group-object"] = "group",
  ["import-csv"] = "ipcsv",
  ["invoke-expression"] = "iex",
  ["invoke-restmethod"] = "irm",
  ["invoke-webrequest"] = "iwr curl wget",
  ["measure-object"] = "measure",
  ["mkdir"] = "md",
  ["move-item"] = "mi move mv",
  ["new-item"] = "ni",
  ["pop-location"] = "popd",
  ["push-location"] = "pushd",
  ["remove-item"] = "del erase rd ri rm rmdir",
  ["rename-item"] = "ren rni",
  ["resolve-path"] = "rvpa",
  ["select-object"] = "select",
  ["select-string"] = "sls",
  ["set-alias"] = "sal",
  ["set-content"] = "sc",
  ["set-location"] = "cd chdir sl",
  ["set-variable"] = "set sv",
  ["sort-object"] = "sort",
  ["start-sleep"] = "sleep",
  ["tee-object"] = "tee",
  ["where-object"] = "? where",
  ["write-output"] = "echo write",
}

---@type table<string, string>
local cmdlet_of = {}
for cmdlet, aliases in pairs(ALIASES) do
  for alias in pairs(names.set(aliases)) do
    cmdlet_of[alias] = cmdlet
  end
end

-- Outside Windows these are the system's programs, which do otherwise with the same arguments.
local ONLY_ON_WINDOWS = names.set("mv sort")
local ALSO_PROGRAMS = names.set("curl wget sc")
local ALSO_PROGRAMS_OUTSIDE_WINDOWS = names.set("cat cp mkdir rm rmdir tee")

---@param name string in lower case
---@return string name of the cmdlet, if it is an alias
function names.resolve(name)
  if ONLY_ON_WINDOWS[name] and system.name ~= "windows" then
    return name
  end
  return cmdlet_of[name] or name
end

---Whether the name means a program where the arguments do not suit the cmdlet.
---@param name string in lower case
---@return boolean?
function names.is_also_program(name)
  return ALSO_PROGRAMS[name] or (system.name ~= "windows" and ALSO_PROGRAMS_OUTSIDE_WINDOWS[name])
end

return names
