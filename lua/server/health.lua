local presence = require("server.presence")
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

---@type Health
return {
  title = "Engine",
  order = 0,
  status = function(project)
    local serving, crashed = presence.engines(project.root)
    local lines = #serving == 0 and { "Not serving this project" } or {}
    for _, engine in ipairs(serving) do
      local sessions = text.count(engine.sessions, "session")
      lines[#lines + 1] = ("Serving %s (version %s, process %d, since %s)"):format(
        sessions,
        engine.version,
        engine.pid,
        engine.started
      )
      lines[#lines + 1] = describe_restarts(engine)
      for _, feature in ipairs(engine.host and engine.host.missing or {}) do
        lines[#lines + 1] = "The host lacks " .. tostring(feature)
      end
    end
    return { serving = serving, crashed = crashed },
      tables.extend(lines, tables.map(crashed, describe_crash))
  end,
  doctor = function(project)
    local serving, crashed = presence.engines(project.root)
    local problems =
      tables.extend(tables.map(serving, describe_restarts), tables.map(crashed, describe_crash))
    return tables.map(problems, function(problem)
      local remedy =
        "Nothing stored is lost. If it happens again, start DSH with WATCHKEEP_VERBOSE=1 for the cause."
      return { problem = problem, remedy = remedy, advice = true }
    end)
  end,
}
