local pass = require("memory.pass")
local schedule = require("memory.schedule")
local told = require("memory.told")

---@type Subscriptions
return {
  ---@async
  started = function(session)
    schedule.consolidate(session, "open")
  end,
  turn_began = schedule.wake,
  before_request = told.offer,
  delivered = function(session, details)
    told.knowledge:confirm(session, details.receipt)
  end,
  compacted = function(session)
    told.knowledge:start_afresh(session)
  end,
  ---@async
  idle = function(session, details)
    schedule.consolidate(session, details.exiting and "end" or "idle")
  end,
  -- The wait for a later pass ended with the engine before.
  ---@async
  reconnected = function(session)
    if session.is_idle then
      schedule.consolidate(session, "idle")
    end
  end,
  ---@async
  leaving = function(session)
    told.knowledge:leave(session)
    if session.has_run then
      schedule.keep_for_later(session)
    end
  end,
  ---@async
  ending = function(session)
    told.knowledge:leave(session)
    if session:may_have_run() then
      schedule.consolidate(session, "end")
    end
  end,
  closed = schedule.wake,
  ---@async
  engine_stopping = function()
    pass.settled()
  end,
}
