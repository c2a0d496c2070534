-- The methods about a session that belong to no one feature.
local deliveries = require("session.deliveries")
local failure = require("base.failure")
local json = require("base.json")
local sessions = require("session")
local slash = require("operation.slash")
local tables = require("base.tables")

---@type table<string, Method>
return {
  ["session/open"] = {
    params = {
      session = "string",
      cwd = "path",
      directory = "path?",
      resume = "boolean?",
      running = "boolean?",
      subagent = "boolean?",
      parent = "string?",
      private = "boolean?",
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
      local ok, result = failure.try(slash.run, session, params.name, params.input or "")
      return { kind = ok and "success" or "error", text = tostring(result) }
    end,
  },
}
