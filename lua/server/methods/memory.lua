-- For a host that keeps track of what each session was told, and chooses the moments itself.
local briefing = require("memory.briefing")
local failure = require("base.failure")
local schedule = require("memory.schedule")
local tables = require("base.tables")

local TRIGGERS = tables.set({ "idle", "open", "end" })

---Such a host has no way to hand that list back.
---@param answer table
---@return table
local function without_heard(answer)
  answer.heard = nil
  return answer
end

---@type table<string, Method>
return {
  ["memory/briefing"] = {
    params = { session = "session", updates = "integer?", window = "integer?" },
    ---@async
    run = function(params, session)
      return without_heard(briefing.whole(session, params.updates or 0, params.window))
    end,
  },
  ["memory/version"] = {
    params = { session = "session" },
    run = function(_, session)
      return { version = briefing.version(session:project()) }
    end,
  },
  ["memory/changes"] = {
    params = { session = "session", known = "string", window = "integer?" },
    ---@async
    run = function(params, session)
      return without_heard(briefing.changes(session, params.known, params.window))
    end,
  },
  ["memory/consolidate"] = {
    params = { session = "session", trigger = "string" },
    ---@async
    run = function(params, session)
      if not TRIGGERS[params.trigger] then
        failure.usage("trigger must be open, idle or end")
      end
      local result = schedule.consolidate(session, params.trigger)
      return { outcome = result.outcome, detail = result.detail }
    end,
  },
  ["memory/busy"] = {
    params = { session = "session" },
    run = function(_, session)
      schedule.wake(session)
    end,
  },
  ["memory/collect"] = {
    params = { session = "session" },
    ---@async
    run = function(_, session)
      schedule.keep_for_later(session)
    end,
  },
}
