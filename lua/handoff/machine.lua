-- When attempts run. A session has one at a time, and only its newest turn's end waits for it.
local async = require("base.async")
local attempt = require("handoff.attempt")
local clock = require("base.clock")
local failure = require("base.failure")
local log = require("base.log")
local parent = require("handoff.parent")
local person = require("session.person")
local successors = require("handoff.successors")
local tables = require("base.tables")

---@class TurnEnd
---@field seq integer
---@field reason string
---@field outcome Future

---@class HandoffState
---@field phase "idle"|"judging"|"attempting" an attempt is judging until it has passed its gates
---@field moved Future settles when the phase changes
---@field waiting? TurnEnd
---@field requested? integer the start of a turn during which a person asked
---@field focus? string what they last asked the new session to work on
---@field undone? string the last new session that did not take over
---@field failed_at? number of the last automatic attempt that failed
---@field failure? string why the last attempt failed, until one succeeds
---@field held? { since: integer, reason: string } why a session over its threshold stays
---@field has_told_of_goal? boolean

local machine = {}

local QUIET_MS = 600000
local FINISHED = tables.set({ "completed", "max-tokens" })

---@type table<Session, HandoffState>
local states = setmetatable({}, { __mode = "k" })

---@param session Session
---@return HandoffState
local function state_of(session)
  states[session] = states[session] or { phase = "idle", moved = async.future() }
  return states[session]
end

---@param state HandoffState
---@param phase "idle"|"judging"|"attempting"
local function enter(state, phase)
  local moved = state.moved
  state.phase, state.moved = phase, async.future()
  moved:settle(true)
end

---Every turn's end is judged, mostly to no effect, and a person must not take that for a handoff.
---@async
---@param session Session
---@return HandoffState
function machine.judged(session)
  local state = state_of(session)
  while state.phase == "judging" do
    state.moved:wait()
  end
  return state
end

---A reason's numbers change from turn to turn while its cause stays.
---@param reason string
---@return string
local function cause_in(reason)
  return (reason:gsub("%d+", ""))
end

---@async
---@param session Session
---@param trigger HandoffTrigger
---@return HandoffOutcome
local function try(session, trigger)
  local state = state_of(session)
  local result, title = attempt.run(session, trigger, function()
    state.held = nil
    enter(state, "attempting")
  end)
  local outcome, reason = result.outcome, result.reason or ""
  if outcome ~= "done" and result.child then
    state.undone = result.child
  end
  if outcome == "done" then
    state.failure = nil
    successors.add(session, { id = assert(result.child), title = title })
  elseif outcome == "failed" then
    state.failure = reason
    if trigger.automatic then
      state.failed_at = clock.monotonic()
    end
  elseif outcome == "held" then
    local same = state.held and cause_in(state.held.reason) == cause_in(reason)
    state.held = { since = same and state.held.since or clock.now(), reason = reason }
    -- Other causes pass with a turn or two, but a goal may run until the context is full.
    if not state.has_told_of_goal and parent.turns(session).goal_runs then
      state.has_told_of_goal = true
      person.tell(session:project(), "No handoff yet: " .. reason, session, { here_only = true })
    end
  elseif outcome == "idle" then
    state.held = nil
  end
  if outcome == "held" or outcome == "abandoned" then
    local topic = ("handoff %s %s"):format(session.id, cause_in(reason))
    log.rarely(topic, QUIET_MS, "handoff of %s put off: %s", session.id, reason)
  end
  return result
end

---A handoff that a person asked for is never given up for a new turn: it follows that turn.
---@async
---@param session Session
---@return HandoffOutcome
local function try_on_request(session)
  local state, overtaken = state_of(session), nil
  while true do
    local turns = parent.turns(session)
    state.requested = nil
    if turns.running or turns.goal_runs then
      state.requested = turns.last_start
      return { outcome = "queued", reason = turns.goal_runs and "a goal is running" or nil }
    elseif overtaken and (session.closed or (state.waiting or {}).reason == "aborted") then
      return overtaken
    end
    overtaken = try(session, { automatic = false, seq = turns.last_start, focus = state.focus })
    if overtaken.outcome ~= "abandoned" or session.closed then
      return overtaken
    end
  end
end

---@async
---@param session Session
---@param turn TurnEnd
---@return HandoffOutcome
local function evaluate(session, turn)
  local state = state_of(session)
  if turn.reason == "aborted" and turn.seq >= (state.requested or 0) then
    state.requested = nil -- pressing Stop never starts another agent
  end
  if session.closed then
    return { outcome = "idle", reason = "the session has ended" }
  elseif state.requested then
    local result = try_on_request(session)
    -- The command has long been answered.
    if result.outcome == "refused" or result.outcome == "failed" then
      state.failure = result.reason
      person.tell(
        session:project(),
        "No handoff: " .. result.reason,
        session,
        { failed = true, here_only = true }
      )
    end
    return result
  elseif session.subagent or not FINISHED[turn.reason] then
    return { outcome = "idle", reason = "only a top-level session's finished turn counts" }
  elseif not session:project().settings.handoffEnabled then
    state.held = nil
    return { outcome = "idle", reason = "automatic handoff is off" }
  elseif successors.of(session)[1] then
    return { outcome = "idle", reason = "the session has already handed off" }
  end
  local since_failure_ms = state.failed_at and math.floor(clock.monotonic() - state.failed_at)
  return try(session, { automatic = true, seq = turn.seq, since_failure_ms = since_failure_ms })
end

---@async
---@param session Session
local function evaluate_waiting(session)
  local state = state_of(session)
  while state.waiting do
    local turn = state.waiting --[[@as TurnEnd]]
    state.waiting = nil
    enter(state, "judging")
    local ok, result = failure.try(evaluate, session, turn)
    if ok and result.outcome == "done" then
      successors.point_out(session)
    end
    turn.outcome:settle(ok, result)
  end
  enter(state, "idle")
end

---@async
---@param session Session
---@param seq integer of the turn's end
---@param reason string
---@return HandoffOutcome
function machine.turn_ended(session, seq, reason)
  local state, outcome = state_of(session), async.future()
  if state.waiting then
    state.waiting.outcome:settle(true, { outcome = "idle", reason = "a later turn has ended" })
  end
  state.waiting = { seq = seq, reason = reason, outcome = outcome }
  if state.phase == "idle" then
    async.spawn(evaluate_waiting, session)
  end
  return outcome:get()
end

---@async
---@param session Session
---@param focus string?
---@return HandoffOutcome
function machine.request(session, focus)
  local state = machine.judged(session)
  if state.phase ~= "idle" then
    return { outcome = "refused", reason = "a handoff of this session is already under way" }
  end
  state.focus = focus
  enter(state, "attempting")
  local outcome = async.start(try_on_request, session)
  outcome:wait()
  async.spawn(evaluate_waiting, session)
  return outcome:get()
end

return machine
