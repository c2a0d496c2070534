-- Runs the working copy: the project's scripts as they are on disk, approved or not. It is for
-- tools, so it logs no decision and leaves no trace in what sessions run.
local faults = require("script.faults")
local layers = require("script.layers")
local redact = require("redact")
local secrets = require("redact.secrets")
local settings = require("settings")
local tables = require("base.tables")
local worker = require("script.worker")

local working = {}

---@param project Project
---@param name "settings"|"redact"
---@param take fun(script: Script, value: table): table
---@return table[] taken what `take` makes of each that loads, the strongest first
---@return Fault[] faults
local function load_tables(project, name, take)
  local found = {}
  local taken = tables.filter_map(layers.working_copy(project, name), function(script)
    local value, fault = worker.load(script)
    if fault then
      fault.message = secrets.redact(fault.message) -- it may quote the script
      table.insert(found, fault)
    end
    return value and take(script, value)
  end)
  return taken, found
end

---@param project Project
---@return Settings values
---@return table<string, any> scripted those of them that a settings.lua sets
---@return Fault[] faults
function working.settings(project)
  local sources, found = load_tables(project, "settings", layers.settings_source)
  local resolved = settings.with_scripts(project.root, sources)
  local is_script = tables.by_key(sources, "name")
  for _, problem in ipairs(resolved.problems) do
    if is_script[problem.source] then
      table.insert(found, { file = problem.source, kind = "load", message = problem.message })
    end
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
  local lists, found = load_tables(project, "redact", function(script, patterns)
    return { script = script, patterns = patterns }
  end)
  local redacted, failures = redact.apply(lists, source)
  for _, failed in ipairs(failures) do
    table.insert(found, failed.fault)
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
