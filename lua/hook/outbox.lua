-- An offer's way from a hook's reply to the model: first the hook prints it, then a request carries it.
local async = require("base.async")
local clock = require("base.clock")
local events = require("session.events")
local workspace = require("workspace")

---@class Queued: Offer
---@field use? ToolUse the call that it holds

---@class Outbox
---@field queued Queued[] the workspace's offers that are printed, and wait for a request
---@field printed integer how many of the workspace's offers have been
---@field late? Offer a notice that was not ready in time for its hook
---@field blocks? integer Stops blocked in this turn; absent if this engine may have missed one
---@field has_blocked? boolean the latest Stop
---@field private speaker? Future of the hook whose offers are neither printed nor given up
local Outbox = {}
Outbox.__index = Outbox

local PRINTING_MS = 200 -- after its deadline, a hook may still say that it has printed

---@type table<Session, Outbox>
local outboxes = setmetatable({}, { __mode = "k" })

---@param session Session
---@return Outbox
function Outbox.of(session)
  outboxes[session] = outboxes[session] or setmetatable({ queued = {}, printed = 0 }, Outbox)
  return outboxes[session]
end

---Hooks of parallel calls take turns, since each would be offered what the other is about to print.
---@async
---@param reply Reply
---@param compose async fun() adds to the reply; not called if its turn comes too late
function Outbox:in_turn(reply, compose)
  while self.speaker and not self.speaker:is_settled() do
    if not self.speaker:wait(reply.deadline - clock.monotonic()) then
      return
    end
  end
  local speaker, before = async.future(), reply.context
  self.speaker = speaker
  local cancel = async.after(
    math.max(0, reply.deadline - clock.monotonic()) + PRINTING_MS,
    function()
      speaker:settle(true)
    end
  )
  local function give_way()
    cancel()
    speaker:settle(true)
  end
  local _ <close> = async.finally(function()
    if reply.context == before and not reply.continuation then
      give_way()
    else
      reply:afterwards(give_way)
    end
  end)
  compose()
end

---@async
---@param session Session
---@param offer Offer
function Outbox.deliver(session, offer)
  events.raise(session, "delivered", { receipt = offer.receipt })
end

---@async
---@param session Session
---@param offer Offer|Queued one of the workspace's that a hook has printed
---@param is_carried boolean no call can run before the model has it
function Outbox:note_printed(session, offer, is_carried)
  self.printed, self.late = self.printed + 1, nil
  if is_carried then
    Outbox.deliver(session, offer)
  elseif not session.closed then
    workspace.tracker(session):queue(offer.receipt)
    table.insert(self.queued, offer)
  end
end

---@return Queued[]
function Outbox:take_queued()
  local queued = self.queued
  self.queued = {}
  return queued
end

return Outbox
