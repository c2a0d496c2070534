-- The methods that belong to no one feature.
local deliveries = require("session.deliveries")
local embedded = require("core.embedded")
local failure = require("base.failure")
local host_settings = require("server.host_settings")
local json = require("base.json")
local sessions = require("session")
local slash = require("operation.slash")
local tables = require("base.tables")

local PROTOCOL = 1

---@type Service
return {
  methods = {
    initialize = {
      params = { protocol = "integer", host = "string?", settings = "object?" },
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
    ["session/open"] = {
      params = {
        session = "string",
        cwd = "path",
        directory = "path?",
        resume = "boolean?",
        running = "boolean?",
        subagent = "boolean?",
        watch = "boolean?",
      },
      run = function(params, _, client)
        sessions.open(client, params)
        return json.object({})
      end,
    },
    ["session/move"] = {
      params = { session = "session", directory = "path" },
      run = function(params, session)
        sessions.move(session, params.directory)
        return json.object({})
      end,
    },
    ["session/delivery"] = {
      params = {
        session = "session",
        what = "string",
        reached = "boolean",
        reason = "string?",
        transient = "boolean?",
      },
      run = function(params, session)
        if not tables.set(deliveries.KINDS)[params.what] then
          failure.usage("what must be memory or notices")
        end
        deliveries.record(session, params)
        return json.object({})
      end,
    },
    ["session/close"] = {
      params = { session = "session" },
      run = function(_, session)
        sessions.close(session)
        return json.object({})
      end,
    },
    ["command/run"] = {
      params = { session = "session", name = "string", input = "string?" },
      run = function(params, session)
        local ok, result = failure.try(slash, params, session)
        return { kind = ok and "success" or "error", text = tostring(result) }
      end,
    },
  },
}
