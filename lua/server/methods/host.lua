-- The methods about a connection as a whole.
local embedded = require("core.embedded")
local failure = require("base.failure")
local form = require("settings.form")
local json = require("base.json")
local params = require("base.params")
local settings = require("settings")
local tables = require("base.tables")
local values = require("settings.values")

local PROTOCOL = 1
local SOURCE = { name = "string", values = "object", editable = "boolean?" }

---@param given table[]
---@return SettingsSource[]
local function read_sources(given)
  return tables.filter_map(given, function(source)
    params.check(SOURCE, source)
    return { name = source.name, values = source.values, editable = source.editable }
  end)
end

---@param client Client
---@param sources SettingsSource[] what its host has set explicitly, strongest first
---@return { problems: string[], maxWaitMs: integer }
local function update_settings(client, sources)
  client.settings = sources
  client.presence:set_settings(sources)
  for root in pairs(client:sessions_by_root()) do
    settings.record_host_sources(root, sources)
  end
  local resolved = settings.of(nil, sources)
  return {
    problems = tables.filter_map(resolved.problems, settings.describe_problem),
    maxWaitMs = resolved.values.maxWaitMs,
  }
end

---@type table<string, Method>
return {
  initialize = {
    params = { protocol = "integer", host = "string?", oneLog = "boolean?", settings = "object?" },
    run = function(given, _, client)
      if given.protocol ~= PROTOCOL then
        failure.usage("this engine speaks protocol %d, not %d", PROTOCOL, given.protocol)
      end
      client:connect_host(given)
      local source = { name = "the host's settings", values = given.settings or {} }
      local engine = { protocol = PROTOCOL, version = embedded.version }
      return tables.merge(update_settings(client, { source }), engine)
    end,
  },
  ping = {
    params = {},
    run = function()
      return json.object({})
    end,
  },
  ["settings/update"] = {
    params = { sources = "list" },
    run = function(given, _, client)
      return update_settings(client, read_sources(given.sources))
    end,
  },
  ["settings/form"] = {
    params = { sources = "list" },
    run = function(given, _, client)
      local roots = tables.sorted_keys(client:sessions_by_root())
      return { fields = form(read_sources(given.sources), roots) }
    end,
  },
  ["settings/check"] = {
    params = { values = "object" },
    run = function(given)
      -- Each by itself, since a form stores a pair such as `provider` and `model` one at a time.
      local problems = {}
      for _, key in ipairs(tables.sorted_keys(given.values)) do
        local _, problem = values.check(key, given.values[key])
        if problem then
          table.insert(problems, problem)
        end
      end
      return { problems = problems }
    end,
  },
  ["host/report"] = {
    params = { restarts = "integer?", lastFailure = "string?", missing = "list?" },
    run = function(given, _, client)
      client.presence:set_report(given)
    end,
  },
}
