-- Takes the settings that a client's host has set explicitly.
local form = require("settings.form")
local params = require("base.params")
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

---@param client Client
---@param given table[] sources, strongest first
---@return { problems: string[], maxWaitMs: integer }
function host_settings.update(client, given)
  client.settings = read_sources(given)
  client.presence:set_settings(client.settings)
  for root in pairs(client:sessions_by_root()) do
    settings.record_host_sources(root, client.settings)
  end
  local resolved = settings.of(nil, client.settings)
  return {
    problems = tables.map(resolved.problems, settings.describe_problem),
    maxWaitMs = resolved.values.maxWaitMs,
  }
end

---@param client Client
---@param given table[] sources, strongest first
---@return table<string, FormField>
function host_settings.form(client, given)
  return form(read_sources(given), tables.sorted_keys(client:sessions_by_root()))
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
