local compaction = require("handoff.compaction")
local machine = require("handoff.machine")
local successors = require("handoff.successors")

---@type Subscriptions
return {
  compacting = compaction.prepare,
  compacted = compaction.note,
  before_request = compaction.offer,
  delivered = function(session, details)
    compaction.confirm(session, details.receipt)
  end,
  turn_began = successors.remind,
  ---@async
  turn_ended = function(session, turn)
    return machine.turn_ended(session, turn.seq, turn.reason)
  end,
}
