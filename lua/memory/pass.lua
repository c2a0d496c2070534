-- A pass: a few model calls that work through the backlog, one pass at a time in a project.
local async = require("base.async")
local clock = require("base.clock")
local errors = require("project.errors")
local failure = require("base.failure")
local job = require("base.job")
local model = require("model")
local patch = require("memory.patch")
local redact = require("redact")
local spend = require("model.spend")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@alias PassTrigger "idle"|"open"|"end"|"request"

---A pass under way, and what its calls add up to.
---@class RunningPass
---@field project Project
---@field session Session whose host makes the calls
---@field scope PassScope
---@field done Patch
---@field skipped integer
---@field context? boolean CONTEXT.md was rewritten
---@field context_kept? boolean as in `PassQuestion`
---@field held? string why a reply was held
---@field warning? string
---@field sessions table<string, true> whose conversation it has been shown

local pass = {}

local MAX_DETAIL_CHARS = 600
local NO_MODEL =
  "no model is known for this session; send a message first, or set provider and model"
local OVER_CAP = "memory is %d characters over maxMemoryChars, and agents do not get those"
local SKIPPED = " skipped (a duplicate, an unknown id, or an entry changed meanwhile)"
local CONTEXT_KEPT = "the working context was not rewritten, since it is too long for the model's "
  .. "window; shorten or delete CONTEXT.md"

---@type table<string, async fun(action: function, ...): ...> by root
local queues = {}
local in_line = 0

---Runs `action` once this process has no other pass under way in the project.
---@async
---@param root string
---@param action async fun(...): ...
---@return any ...
function pass.in_turn(root, action, ...)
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

---Asks the model one question, and adds up what came of its reply.
---@async
---@param running RunningPass
---@param route Route?
---@param asked PassQuestion
local function call(running, route, asked)
  local project, scope = running.project, running.scope
  local said = model.complete(project, {
    session = running.session,
    purpose = "memory",
    route = failure.check(route, NO_MODEL),
    system = asked.system,
    prompt = asked.prompt,
    need = asked.need,
    retry_if_cut = true,
    deadline_ms = scope.deadline_ms,
  })
  local reached = job.run("memory.verdict", "reach", project, scope, asked.excerpt, asked.ids, said)
  running.context_kept = asked.context_kept
  if reached.held then
    running.held, scope.passed_over[asked.excerpt.session] = reached.held, true
    return
  end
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
  session:prepare_files()
  local route = model.route(project, session)
  route = route and model.with_limits(session, route)
  for number = 1, tuning.memory(project).calls do
    if not scope.by_request and spend.exhausted(project) then
      break
    end
    local may_tidy = scope.by_request and number == 1
    local asked = job.run("memory.question", "next", project, scope, route, may_tidy)
    if not asked then
      break
    end
    running.sessions[asked.excerpt.session] = true
    local ok, problem = failure.try(call, running, route, asked)
    if not ok then
      failure.try(job.run, "memory.backlog", "count_failure", project, asked.excerpt.session)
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
---@param session Session
---@param trigger PassTrigger
---@param summary BacklogSummary from which the pass was found due
---@return PassRecord? record nil if another process got there first
function pass.run(project, session, trigger, summary)
  local round, deadline_ms = summary.ledger.round, tuning.memory(project).deadline_ms
  if not job.run("memory.ledger", "begin_pass", project, round, summary.failures, deadline_ms) then
    return nil
  end
  local running = {
    project = project,
    session = session,
    scope = {
      session = session.id,
      by_request = trigger == "request",
      deadline_ms = deadline_ms,
      passed_over = {},
    },
    done = patch.of(),
    skipped = 0,
    sessions = {},
  }
  local ok, outcome, notes = failure.try(carry_out, running)
  if not ok then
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
  job.run("memory.ledger", "end_pass", project, record)
  return record
end

return pass
