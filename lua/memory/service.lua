local first_request = require("memory.first_request")
local pass = require("memory.pass")
local schedule = require("memory.schedule")
local told = require("memory.told")

---@type Subscriptions
return {
  ---@async
  started = function(session)
    schedule.consolidate(session, "open")
  end,
  ---@async
  turn_began = function(session)
    schedule.wake(session)
    first_request.turn_began(session)
    if session.client.uses_hooks then -- a hook has no time to wait for the pass
      first_request.prepare(session)
    end
  end,
  ---@async
  before_request = function(session, details)
    local wait_ms = details.canWait and first_request.prepare(session)
    if wait_ms then
      return { waitMs = wait_ms }
    elseif details.waitMs then
      first_request.await_pass(session, details.waitMs)
    end
    return told.offer(session, details --[[@as BriefingRequest]])
  end,
  turn_ended = first_request.turn_ended,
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
  engine_stopping = pass.stop,
}
