local live = require("archive.live")
local schedule = require("archive.schedule")

---@type Subscriptions
return {
  ---@async
  turn_ended = function(session)
    schedule.write(session, false)
  end,
  idle = schedule.see_out,
  -- A host's title can come after the turn, and a person can rename a session at any time.
  ---@async
  retitled = function(session)
    if session.is_idle then
      schedule.catch_up(session, {})
    else
      live.settled(session) -- a host may take any answer to mean that earlier writes have ended
    end
  end,
  flush = live.settled,
  reconnected = schedule.catch_up,
  leaving = schedule.catch_up,
  ending = schedule.see_out,
  closed = schedule.close,
}
