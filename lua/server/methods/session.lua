-- The methods about a session that belong to no one feature.
local async = require("base.async")
local deliveries = require("session.deliveries")
local failure = require("base.failure")
local json = require("base.json")
local sessions = require("session")
local slash = require("operation.slash")
local tables = require("base.tables")

local SLOW_MS = 5000
local STILL_RUNNING = "This takes a while, and goes on in the background. "
  .. "The outcome will be shown here."

---For a `<close>` variable: tells the host if its block is not left soon.
---@param session Session
---@param ticket string? the host's name for the command; without one it is not told
---@return table?
local function report_if_slow(session, ticket)
  local report = session.host.report_slow_command
  if not (ticket and report) then
    return nil
  end
  return async.finally(async.after(SLOW_MS, function()
    async.spawn(report, session.id, ticket, STILL_RUNNING)
  end))
end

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
    params = { session = "session", name = "string", input = "string?", ticket = "string?" },
    run = function(params, session)
      local _ <close> = report_if_slow(session, params.ticket)
      local ok, result = failure.try(slash.run, session, params.name, params.input or "")
      return { kind = ok and "success" or "error", text = tostring(result) }
    end,
  },
}
