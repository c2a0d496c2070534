-- A pass: a few model calls that work through the backlog, one pass at a time in a clone.
local async = require("base.async")
local capacity = require("memory.capacity")
local checkout = require("place.checkout")
local clock = require("base.clock")
local errors = require("project.errors")
local failure = require("base.failure")
local job = require("base.job")
local model = require("model")
local patch = require("memory.patch")
local person = require("session.person")
local private = require("place.private")
local redact = require("redact")
local spend = require("model.spend")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@alias PassTrigger "idle"|"open"|"end"|"request"|"learn"

---A pass under way, and what its calls add up to.
---@class RunningPass
---@field project Project
---@field session? Session none in a terminal
---@field caller ModelCaller whose host or environment makes the calls
---@field scope PassScope
---@field done Patch
---@field skipped integer
---@field gave_way LeftOut[] to new entries, in a full memory
---@field context? boolean CONTEXT.md was rewritten
---@field context_kept? boolean as in `PassQuestion`
---@field held? string why a reply was held
---@field warning? string
---@field sessions table<string, true> whose conversation it has been shown

local pass = {}

local MAX_DETAIL_CHARS = 1500
local NO_MODEL =
  "no model is known for this session; send a message first, or set provider and model"
local OVER_CAP = "memory is %d characters over maxMemoryChars, and agents do not get those"
local SKIPPED = " skipped (a duplicate, an unknown id, or an entry changed meanwhile)"
local STOPPED = "that is no failure, and its conversation is still pending"
local CONTEXT_KEPT = "the working context was not rewritten, since it is too long for the model's "
  .. "window; shorten or delete CONTEXT.md"

---@type table<string, async fun(action: function, ...): ...> by the main checkout's root
local queues = {}
local in_line = 0
local is_stopping = false

---Runs `action` once this process has no other pass under way in the clone.
---@async
---@param root string of any of its worktrees
---@param action async fun(...): ...
---@return any ...
function pass.in_turn(root, action, ...)
  root = checkout.main_of(root)
  queues[root] = queues[root] or async.queue()
  in_line = in_line + 1
  local _ <close> = async.finally(function()
    in_line = in_line - 1
  end)
  return queues[root](action, ...)
end

---@return boolean
function pass.is_under_way()
  return in_line > 0
end

---Returns once the passes asked for so far have ended.
---@async
---@param root? string every project, if left out
function pass.settled(root)
  for _, each in ipairs(root and { root } or tables.sorted_keys(queues)) do
    pass.in_turn(each, function() end)
  end
end

---The engine is about to exit, and ends the calls that are under way.
---@async
function pass.stop()
  is_stopping = true
  pass.settled()
end

---@param session Session?
---@return boolean was_stopped so a call that failed says nothing of the model or the conversation
local function was_stopped(session)
  return is_stopping or session ~= nil and (session.closed or not session.client:is_connected())
end

---Asks the model one question, and adds up what came of its reply.
---@async
---@param running RunningPass
---@param route Route?
---@param asked PassQuestion
local function call(running, route, asked)
  local project, scope = running.project, running.scope
  local said = model.complete(project, {
    session = running.caller,
    purpose = "memory",
    route = failure.check(route, NO_MODEL),
    system = asked.system,
    prompt = asked.prompt,
    need = asked.need,
    retry_if_cut = true,
    deadline_ms = scope.deadline_ms,
  })
  if private.is_private(asked.excerpt.session) then
    return -- it was made so during the call
  end
  local reached = job.run("memory.verdict", "reach", project, scope, asked, said)
  running.context_kept = asked.context_kept
  if reached.news then
    person.tell(project, reached.news, running.session)
  end
  if reached.held then
    running.held = reached.held
    -- `memory learn` has promised all of its session, and no later pass may come.
    scope.passed_over[asked.excerpt.session] = not scope.only or nil
  end
  if not reached.written then
    return
  end
  tables.extend(running.gave_way, reached.written.gave_way)
  running.context = running.context or reached.context
  running.skipped = running.skipped + reached.written.skipped
  running.warning = reached.written.warning
  for kind, done in pairs(running.done) do
    tables.extend(done, reached.written.done[kind])
  end
end

---@async
---@param running RunningPass
local function work_through(running)
  local project, session, scope = running.project, running.session, running.scope
  if session then
    session:prepare_files()
  end
  local route = model.route(project, running.caller)
  route = route and model.with_limits(running.caller, route)
  local calls = scope.only and math.maxinteger or tuning.memory(project).calls
  for number = 1, calls do
    scope.calls_left = calls - number + 1
    if not scope.by_request and spend.exhausted(project) then
      break
    end
    local may_tidy = scope.by_request and number == 1 and not scope.only
    local asked = job.run("memory.question", "next", project, scope, route, may_tidy)
    if not asked then
      break
    end
    running.sessions[asked.excerpt.session] = true
    local ok, problem = failure.try(call, running, route, asked)
    if not ok then
      if not was_stopped(session) then
        failure.try(job.run, "memory.backlog", "count_failure", project, asked.excerpt.session)
      end
      error(problem, 0)
    end
  end
  if not next(running.sessions) then
    job.run("memory.scopes", "adopt", project)
  end
end

---@param running RunningPass
---@return string[] notes
local function what_was_stored(running)
  local notes = {}
  if patch.count(running.done) > 0 then
    table.insert(notes, patch.summary(running.done))
  end
  if running.context then
    table.insert(notes, "working context rewritten")
  end
  return notes
end

---@async
---@param running RunningPass
---@return string[] notes
local function what_is_undone(running)
  local notes = {}
  local left, over = job.run("memory.question", "remainder", running.project, running.scope)
  if left > 0 then
    table.insert(notes, text.count(left, "message") .. " still pending")
  end
  if over > 0 then
    table.insert(notes, OVER_CAP:format(over))
  end
  tables.extend(notes, { capacity.note(running.gave_way) })
  if running.context_kept then
    table.insert(notes, CONTEXT_KEPT)
  end
  return notes
end

---@async
---@param running RunningPass
---@return PassOutcome
---@return string[] notes
local function carry_out(running)
  work_through(running)
  local stored, notes = what_was_stored(running), what_is_undone(running)
  local outcome = stored[1] and "updated" or "unchanged"
  if notes[1] then
    outcome = "clipped"
    errors.record(running.project, "memory", "clipped: " .. table.concat(notes, "; "))
  end
  if running.held then
    outcome = "held"
    table.insert(notes, 1, running.held)
  end
  tables.extend(notes, stored)
  if running.skipped > 0 then
    table.insert(notes, text.count(running.skipped, "operation") .. SKIPPED)
  end
  return outcome, tables.extend(notes, { running.warning })
end

---The caller has its turn. A failure is an outcome.
---@async
---@param project Project
---@param session Session?
---@param trigger PassTrigger
---@param summary BacklogSummary from which the pass was found due
---@param only? string as in `PassScope`
---@return PassRecord? record nil if another process got there first
function pass.run(project, session, trigger, summary, only)
  local round, deadline_ms = summary.ledger.round, tuning.memory(project).deadline_ms
  if not job.run("memory.ledger", "begin_pass", project, round, summary.failures, deadline_ms) then
    return nil
  end
  local running = {
    project = project,
    session = session,
    caller = session or model.terminal(),
    scope = {
      session = only or assert(session).id,
      only = only,
      by_request = trigger == "request" or trigger == "learn",
      retries_held = trigger == "request",
      deadline_ms = deadline_ms,
      passed_over = {},
    },
    done = patch.of(),
    skipped = 0,
    gave_way = {},
    sessions = {},
  }
  local ok, outcome, notes = failure.try(carry_out, running)
  local failures = 0
  if not ok and was_stopped(session) then
    failures = summary.failures
    outcome, notes =
      "skipped", tables.extend({ outcome.message, STOPPED }, what_was_stored(running))
  elseif not ok then
    failures = summary.failures + 1
    errors.record(project, "memory", outcome)
    outcome, notes = "failed", tables.extend({ outcome.message }, what_was_stored(running))
  end
  local detail = text.collapse(redact.text(project, table.concat(notes, "; ")))
  local record = {
    at = clock.now(),
    trigger = trigger,
    outcome = outcome,
    detail = text.ellipsize(detail, MAX_DETAIL_CHARS),
    sessions = tables.sorted_keys(running.sessions),
  }
  job.run("memory.ledger", "end_pass", project, record, failures)
  return record
end

return pass
