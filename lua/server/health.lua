local deliveries = require("session.deliveries")
local presence = require("place.presence")
local tables = require("base.tables")
local text = require("base.text")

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
  return ("Process %d, started %s, ended without closing its sessions"):format(
    engine.pid,
    engine.started
  )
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

local UNDELIVERED_REMEDY = "Update Watchkeep: this DSH may be newer than it knows. Otherwise look for "
  .. "a plugin that drops messages or runtime context. The next delivery that arrives clears this."
local TRANSIENT_REMEDY = "That was one request. The next delivery that arrives clears this."

---@type Health
return {
  title = "Engine",
  order = 0,
  status = function(project)
    local serving, crashed = presence.engines(project.root)
    local lines = {}
    if #serving == 0 then
      lines = { "Not serving this project" }
    end
    for _, engine in ipairs(serving) do
      local sessions = text.count(engine.sessions, "session")
      lines[#lines + 1] = ("Serving %s (version %s, %s, since %s)"):format(
        sessions,
        engine.version,
        presence.name_of(engine),
        engine.started
      )
      lines[#lines + 1] = describe_restarts(engine)
      for _, feature in ipairs(engine.host and engine.host.missing or {}) do
        lines[#lines + 1] = "The host lacks " .. tostring(feature)
      end
    end
    local undelivered = deliveries.failed(project)
    tables.extend(lines, tables.map(crashed, describe_crash))
    tables.extend(lines, tables.map(undelivered, describe_undelivered))
    return { serving = serving, crashed = crashed, undelivered = undelivered }, lines
  end,
  doctor = function(project)
    local serving, crashed = presence.engines(project.root)
    local problems =
      tables.extend(tables.map(serving, describe_restarts), tables.map(crashed, describe_crash))
    local findings = tables.map(problems, function(problem)
      local remedy =
        "Nothing stored is lost. If it happens again, start DSH with WATCHKEEP_VERBOSE=1 for the cause."
      return { problem = problem, remedy = remedy, advice = true }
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
