local compaction = require("handoff.compaction")
local machine = require("handoff.machine")

---@type Subscriptions
return {
  compacting = compaction.prepare,
  compacted = compaction.note,
  before_request = compaction.offer,
  delivered = function(session, details)
    compaction.confirm(session, details.receipt)
  end,
  ---@async
  turn_ended = function(session, turn)
    return machine.turn_ended(session, turn.seq, turn.reason)
  end,
}
