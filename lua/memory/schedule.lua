-- When a pass runs: collects new conversation, asks policies/consolidate.lua, and asks again while
-- a session stays idle.
local async = require("base.async")
local clock = require("base.clock")
local collect = require("memory.collect")
local errors = require("project.errors")
local failure = require("base.failure")
local gate = require("memory.gate")
local job = require("base.job")
local ledger = require("memory.ledger")
local model = require("model")
local pass = require("memory.pass")
local policy = require("policy")
local tables = require("base.tables")

---@class PassResult
---@field outcome PassOutcome
---@field detail string
---@field wait_ms? number when to look again, if the session stays idle

local schedule = {}

local POLL_MS = 200
local LEAST_WAIT_MS = 100
local STANDS = tables.set({ "updated", "clipped", "unchanged" })

---@type table<Session, { since: number, cancel: fun()? }>
local idle = {}

---@param project Project
---@param session Session
---@param summary BacklogSummary
---@return PassResult? result if the last result still stands for this session
local function deduplicate(project, session, summary)
  local last = summary.ledger.passes[1]
  if not last or not STANDS[last.outcome] then
    return nil
  end
  local age = math.abs(clock.now() - last.at)
  local covers_session = summary.own == 0 or tables.set(last.sessions)[session.id]
  if age >= project.settings.forceDedupeMs or not covers_session then
    return nil
  end
  local detail = ("a pass ended %d s ago"):format(age // 1000)
  return {
    outcome = "deduplicated",
    detail = detail .. (summary.ready > 0 and "; what is pending waits for the next one" or ""),
  }
end

---@param project Project
---@param session Session
---@param trigger PassTrigger
---@param summary BacklogSummary
---@return PassResult? result why there is no pass now; nil if one is due
local function hold_back(project, session, trigger, summary)
  if trigger == "request" then
    return deduplicate(project, session, summary)
  elseif (trigger == "idle" and summary.own or summary.ready) == 0 then
    return { outcome = "skipped", detail = "no conversation is pending" }
  end
  local closed = gate.closed(project, summary.ledger)
  if closed then
    return { outcome = "skipped", detail = closed, wait_ms = project.settings.consolidateIntervalMs }
  end
  local answer = policy.decide(project, "consolidate", {
    trigger = trigger,
    turns = summary.turns,
    elapsed_ms = math.abs(clock.now() - summary.ledger.began_at),
    idle_ms = idle[session] and math.ceil(clock.monotonic() - idle[session].since) or 0,
    pending = summary.ready,
    rules = summary.rules,
    failures = summary.failures,
  })
  if not answer.run then
    return { outcome = "skipped", detail = answer.reason, wait_ms = answer.wait_ms }
  elseif trigger == "end" then
    return deduplicate(project, session, summary)
  end
  return nil
end

---Another process's pass is waited out, and the question is then put afresh.
---@async
---@param session Session
---@param trigger PassTrigger
---@return PassResult
local function run_if_due(session, trigger)
  while session.client:is_connected() and not session.closed do
    local project = session:project()
    local lacking = model.lacking(project, session)
    if lacking then
      return { outcome = "skipped", detail = lacking }
    end
    local summary = job.run("memory.backlog", "summary", project, session.id)
    local result = hold_back(project, session, trigger, summary)
    if result then
      return result
    end
    local record = pass.run(project, session, trigger, summary)
    if record then
      result = { outcome = record.outcome, detail = record.detail }
      if record.outcome == "failed" or record.outcome == "clipped" then
        result.wait_ms = project.settings.consolidateIntervalMs
      end
      return result
    end
    while session.client:is_connected() and ledger.is_running_elsewhere(ledger.read(project)) do
      async.sleep(POLL_MS)
    end
  end
  return { outcome = "skipped", detail = "the session has ended" }
end

---The session is at work again, or gone.
---@param session Session
function schedule.wake(session)
  local spell = idle[session]
  idle[session] = nil
  if spell and spell.cancel then
    spell.cancel()
  end
end

---@async
---@param session Session
---@param trigger PassTrigger
---@param collected Future?
---@return PassResult
local function consider(session, trigger, collected)
  local spell = idle[session]
  local ok, result = failure.try(pass.in_turn, session.root, function()
    if collected then
      collected:get()
    end
    if trigger ~= "request" and not session:project().settings.autoConsolidate then
      return { outcome = "skipped", detail = "autoConsolidate is off" }
    end
    return run_if_due(session, trigger)
  end)
  if not ok then
    errors.record(session:project(), "memory", result)
    return { outcome = "failed", detail = result.message }
  end
  if trigger == "idle" and result.wait_ms and spell and idle[session] == spell then
    spell.cancel = async.after(math.max(result.wait_ms, LEAST_WAIT_MS), function()
      async.spawn(consider, session, trigger)
    end)
  end
  return result
end

---Returns once the pass, if one is due, has ended. It never throws.
---@async
---@param session Session
---@param trigger PassTrigger
---@return PassResult
function schedule.consolidate(session, trigger)
  if session.subagent then
    return { outcome = "skipped", detail = "only top-level sessions feed the memory" }
  elseif trigger == "idle" then
    schedule.wake(session)
    idle[session] = { since = clock.monotonic() }
  end
  if trigger == "request" or (trigger ~= "open" and session:project().settings.autoConsolidate) then
    -- Not in turn: the conversation must be safe even if the host exits during an earlier pass.
    return consider(session, trigger, async.start(collect, session))
  end
  return consider(session, trigger)
end

---@param summary BacklogSummary
---@return boolean can other sessions have talk pending, and the last pass did not fail
function schedule.can_catch_up(summary)
  local last = summary.ledger.passes[1]
  return summary.ready > summary.own and not (last and last.outcome == "failed")
end

---As for `open`, unless a pass that is under way leaves nothing, or fails.
---@async
---@param session Session
function schedule.catch_up(session)
  ---@async
  pass.in_turn(session.root, function()
    if
      schedule.can_catch_up(job.run("memory.backlog", "summary", session:project(), session.id))
    then
      run_if_due(session, "open")
    end
  end)
end

---Stores the session's new conversation for a later pass, when there is no time for one now.
---@async
---@param session Session
function schedule.keep_for_later(session)
  local project = session:project()
  if project.settings.autoConsolidate and not session.subagent then
    local ok, problem = failure.try(collect, session)
    if not ok then
      errors.record(project, "memory", problem)
    end
  end
end

return schedule
