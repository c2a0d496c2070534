-- Runs the working copy: the project's scripts as they are on disk, approved or not. It is for
-- tools, so it logs no decision and leaves no trace in what sessions run.
local faults = require("script.faults")
local layers = require("script.layers")
local redact = require("redact")
local settings = require("settings")
local tables = require("base.tables")
local worker = require("script.worker")

local working = {}

---@param project Project
---@param name "settings"|"redact"
---@return { script: Script, value: table }[] loaded the strongest first
---@return Fault[] faults
local function load_tables(project, name)
  local found = {}
  local loaded = tables.map(layers.working_copy(project, name), function(script)
    local value, fault = worker.load(script)
    found[#found + 1] = fault
    return value and { script = script, value = value }
  end)
  return loaded, found
end

---@param project Project
---@return Settings values
---@return table<string, any> scripted those of them that a settings.lua sets
---@return Fault[] faults
function working.settings(project)
  local loaded, found = load_tables(project, "settings")
  local is_script = {}
  local resolved = settings.with_scripts(
    project.root,
    tables.map(loaded, function(from)
      is_script[from.script.file] = true
      return layers.settings_source(from.script, from.value)
    end)
  )
  for _, problem in ipairs(resolved.problems) do
    found[#found + 1] = is_script[problem.source]
      and { file = problem.source, kind = "load", message = problem.message }
  end
  local scripted = {}
  for name, origin in pairs(resolved.origins) do
    if is_script[origin] then
      scripted[name] = resolved.values[name]
    end
  end
  return resolved.values, scripted, found
end

---@param project Project
---@param source string
---@return string redacted
---@return Fault[] faults
function working.redact(project, source)
  local loaded, found = load_tables(project, "redact")
  local redacted, failures = redact.apply(
    tables.map(loaded, function(from)
      return { script = from.script, patterns = from.value }
    end),
    source
  )
  for _, failed in ipairs(failures) do
    found[#found + 1] = failed.fault
  end
  return redacted, found
end

---@param project Project
---@param fault Fault
---@return string
function working.describe(project, fault)
  return layers.shown(project, faults.describe(fault))
end

return working
