-- What DSH knows of a session that may hand off.
local failure = require("base.failure")
local job = require("base.job")
local open_successor = require("hosts.dsh.live.successor")

local LOOKUP_MS = 30000
local SUBAGENTS_MS = 10000

---@param client Client
---@return LiveHost
return function(client)
  local host = {}

  ---@async
  function host.measure(session)
    local told = failure.check(client:request("handoff/measure", { session = session }, LOOKUP_MS))
    return {
      lacks = told.lacks,
      successor = told.successor,
      window = math.tointeger(told.window),
      tokens = math.tointeger(told.tokens),
      message_tokens = math.tointeger(told.surfaceTokens) or 0,
      preamble = told.preamble or "",
      injected = told.injected or "",
    }
  end

  ---@async
  function host.turns(session)
    local told = failure.check(client:request("handoff/turns", { session = session }, LOOKUP_MS))
    return { last_start = told.lastStart or -1, running = told.running, planning = told.planning }
  end

  ---@async
  function host.subagents(session)
    local told = client:request("handoff/subagents", { session = session }, SUBAGENTS_MS) or {}
    return {
      running = told.running,
      unsettled_ms = told.unsettledMs and math.floor(told.unsettledMs),
    }
  end

  ---@async
  function host.open_successor(session)
    return open_successor(client, session)
  end

  ---@async
  function host.earlier_successors(project, session)
    return job.run("hosts.dsh.earlier_successors", "of", project, session)
  end

  return host
end
