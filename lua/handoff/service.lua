local machine = require("handoff.machine")

---@type Subscriptions
return {
  ---@async
  turn_ended = function(session, turn)
    return machine.turn_ended(session, turn.seq, turn.reason)
  end,
}
