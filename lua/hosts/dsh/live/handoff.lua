-- What DSH knows of a session that may hand off.
local failure = require("base.failure")
local job = require("base.job")
local open_successor = require("hosts.dsh.live.successor")
local table_or_empty = require("hosts.message").table_or_empty

local LOOKUP_MS = 30000
local SUBAGENTS_MS = 10000

---@param counts any pairs of a seq and its tokens
---@return table<integer, integer>
local function by_position(counts)
  local counted = {}
  for _, pair in ipairs(table_or_empty(counts)) do
    local seq, tokens = table.unpack(table_or_empty(pair))
    if math.type(seq) == "integer" then
      counted[seq] = math.tointeger(tokens)
    end
  end
  return counted
end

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
      counted = by_position(told.messageTokens),
      goal = told.goal,
      preamble = told.preamble or "",
      injected = told.injected or "",
    }
  end

  ---@async
  function host.turns(session)
    local told = failure.check(client:request("handoff/turns", { session = session }, LOOKUP_MS))
    return {
      last_start = told.lastStart or -1,
      running = told.running,
      planning = told.planning,
      goal_runs = told.goal == "running",
    }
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
