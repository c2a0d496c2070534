local deliveries = require("session.deliveries")
local presence = require("place.presence")
local tables = require("base.tables")
local text = require("base.text")

local RESTART_REMEDY =
  "Nothing stored is lost. If it happens again, start DSH with WATCHKEEP_VERBOSE=1 for the cause."
local UNDELIVERED_REMEDY = "Update Watchkeep: this DSH may be newer than it knows. Otherwise look for "
  .. "a plugin that drops messages or runtime context. The next delivery that arrives clears this."
local TRANSIENT_REMEDY = "That was one request. The next delivery that arrives clears this."

---@param engine EngineRecord
---@return string?
local function describe_restarts(engine)
  local host = engine.host or {}
  return host.lastFailure
    and ("Restarted %s; last because %s"):format(
      text.count(host.restarts or 1, "time"),
      host.lastFailure
    )
end

---@param engine EngineRecord
---@return string
local function describe_crash(engine)
  local said = "Process %d, started %s, ended without closing its sessions"
  return said:format(engine.pid, engine.started)
end

---@param failed Undelivered
---@return string
local function describe_undelivered(failed)
  return ("%s did not reach the model in session %s at %s: %s"):format(
    failed.what == "memory" and "Memory" or "Notices",
    text.escape(failed.session),
    failed.time,
    text.escape(failed.reason or "the host left the text out of its request")
  )
end

---@type Health
return {
  title = "Engine",
  order = 0,
  status = function(project)
    local serving, crashed = presence.engines(project.root)
    return { serving = serving, crashed = crashed, undelivered = deliveries.failed(project) }
  end,
  describe = function(data)
    local lines = data.serving[1] and {} or { "Not serving this project" }
    for _, engine in ipairs(data.serving) do
      local sessions, name = text.count(engine.sessions, "session"), presence.name_of(engine)
      local said = "Serving %s (version %s, %s, since %s)"
      table.insert(lines, said:format(sessions, engine.version, name, engine.started))
      tables.extend(lines, { describe_restarts(engine) })
      for _, feature in ipairs(engine.host and engine.host.missing or {}) do
        table.insert(lines, "The host lacks " .. tostring(feature))
      end
    end
    tables.extend(lines, tables.filter_map(data.crashed, describe_crash))
    return tables.extend(lines, tables.filter_map(data.undelivered, describe_undelivered))
  end,
  doctor = function(project)
    local serving, crashed = presence.engines(project.root)
    local problems = tables.extend(
      tables.filter_map(serving, describe_restarts),
      tables.filter_map(crashed, describe_crash)
    )
    local findings = tables.filter_map(problems, function(problem)
      return { problem = problem, remedy = RESTART_REMEDY, advice = true }
    end)
    for _, failed in ipairs(deliveries.failed(project)) do
      table.insert(findings, {
        problem = describe_undelivered(failed),
        remedy = failed.transient and TRANSIENT_REMEDY or UNDELIVERED_REMEDY,
        advice = failed.transient,
      })
    end
    return findings
  end,
}
