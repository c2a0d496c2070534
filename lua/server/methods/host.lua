-- The methods about a connection as a whole.
local embedded = require("core.embedded")
local failure = require("base.failure")
local host_settings = require("server.host_settings")
local json = require("base.json")
local tables = require("base.tables")

local PROTOCOL = 1

---@type table<string, Method>
return {
  initialize = {
    params = { protocol = "integer", host = "string?", oneLog = "boolean?", settings = "object?" },
    run = function(params, _, client)
      if params.protocol ~= PROTOCOL then
        failure.usage("this engine speaks protocol %d, not %d", PROTOCOL, params.protocol)
      end
      client:connect_host(params)
      local source = { name = "the host's settings", values = params.settings or {} }
      local engine = { protocol = PROTOCOL, version = embedded.version }
      return tables.merge(host_settings.update(client, { source }), engine)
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
    run = function(params, _, client)
      return host_settings.update(client, params.sources)
    end,
  },
  ["settings/form"] = {
    params = { sources = "list" },
    run = function(params, _, client)
      return { fields = host_settings.form(client, params.sources) }
    end,
  },
  ["settings/check"] = {
    params = { values = "object" },
    run = function(params)
      return { problems = host_settings.check(params.values) }
    end,
  },
  ["host/report"] = {
    params = { restarts = "integer?", lastFailure = "string?", missing = "list?" },
    run = function(params, _, client)
      client.presence:set_report(params)
    end,
  },
}
