-- Takes the settings that the host has set explicitly.
local async = require("base.async")
local form = require("settings.form")
local params = require("base.params")
local presence = require("place.presence")
local services = require("session.services")
local sessions = require("session")
local settings = require("settings")
local tables = require("base.tables")
local values = require("settings.values")

local host_settings = {}

---@param given table[]
---@return SettingsSource[]
local function read_sources(given)
  return tables.map(given, function(source)
    params.check({ name = "string", values = "object", editable = "boolean?" }, source)
    return { name = source.name, values = source.values, editable = source.editable }
  end)
end

---@param given table[] sources, strongest first
---@return { problems: string[], maxWaitMs: integer }
function host_settings.update(given)
  local sources = read_sources(given)
  settings.set_host_sources(sources)
  presence.set_host_settings(sources)
  for _, session in ipairs(sessions.list()) do
    settings.record_host_sources(session.root)
  end
  async.spawn(services.announce, "on_settings")
  local resolved = settings.of(nil)
  return {
    problems = tables.map(resolved.problems, settings.describe_problem),
    maxWaitMs = resolved.values.maxWaitMs,
  }
end

---@param given table[] sources, strongest first
---@return table<string, FormField>
function host_settings.form(given)
  local roots = tables.map(sessions.list(), function(session)
    return session.root
  end)
  return form(read_sources(given), tables.sorted_keys(tables.set(roots)))
end

---Each value by itself, since a form stores a pair such as `provider` and `model` one at a time.
---@param given table<string, any>
---@return string[] problems
function host_settings.check(given)
  return tables.map(tables.sorted_keys(given), function(key)
    local _, problem = values.check(key, given[key])
    return problem
  end)
end

return host_settings
