local clock = require("base.clock")
local json = require("base.json")
local workspace = require("workspace")

local IS_FOLLOWED = { shell = true, write = true }

---@async
---@param session Session
---@param options CheckOptions
---@return Offer?
local function offer_notice(session, options)
  local result = workspace.check(session, options)
  if result.notice == json.null then
    return nil
  end
  return {
    text = result.notice,
    summary = result.summary,
    receipt = result.receipt,
    category = result.category,
    fingerprint = result.fingerprint,
    throughRevision = result.throughRevision,
  }
end

---@param session Session
---@return number? ms for which its opening may still wait
local function time_left(session)
  return session.ready_by and session.ready_by - clock.monotonic()
end

---@type Subscriptions
return {
  ---@async
  opened = function(session)
    if session.watch then
      local tracker = workspace.watch(session, session.running)
      if session.is_taken_over and tracker.others.loaded then -- it decides on a reminder
        tracker.others.loaded:wait(time_left(session))
      end
      tracker.watched:wait(time_left(session))
      workspace.publish_coverage(session)
    end
  end,
  moved = workspace.follow,
  turn_began = workspace.begin_turn,
  ---@async
  before_request = function(session, request)
    return offer_notice(session, {
      extraStep = request.extraStep,
      room = request.room,
      quiet_by = request.quiet_by,
      beside = request.beside,
      relays = request.relays,
    })
  end,
  delivered = function(session, details)
    workspace.tracker(session):acknowledge(details.receipt)
  end,
  ---@async
  before_tool = function(session, use)
    return IS_FOLLOWED[use.kind] and workspace.tracker(session).calls:begin(use) or nil
  end,
  ---@async
  after_tool = function(session, use)
    if IS_FOLLOWED[use.kind] then
      workspace.tracker(session).calls:finish(use)
    end
  end,
  ---@async
  turn_stopping = function(session, details)
    return offer_notice(
      session,
      { stopping = true, room = details.room, quiet_by = details.quiet_by }
    )
  end,
  turn_ended = workspace.end_turn,
  compacted = workspace.remind_of_compaction,
  ---@async
  reconnected = function(session)
    if not session.is_idle then
      workspace.begin_turn(session)
    end
  end,
  leaving = workspace.unwatch,
  closed = workspace.unwatch,
  input_ended = workspace.stop_waiting,
}
