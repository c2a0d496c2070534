-- A pass: a few model calls that work through the backlog, one pass at a time in a project.
local async = require("base.async")
local clock = require("base.clock")
local errors = require("project.errors")
local failure = require("base.failure")
local job = require("base.job")
local model = require("model")
local operations = require("memory.operations")
local redact = require("redact")
local spend = require("model.spend")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@alias PassTrigger "idle"|"open"|"end"|"request"

---What the calls of a pass add up to.
---@class PassTally
---@field calls integer
---@field done Operations
---@field skipped integer
---@field context boolean
---@field context_kept? boolean as in `PassQuestion`
---@field held? string why a reply was held
---@field warning? string
---@field sessions table<string, true>

local pass = {}

local MAX_DETAIL_CHARS = 600
local NO_MODEL =
  "no model is known for this session; send a message first, or set provider and model"
local CONTEXT_KEPT = "the working context was not rewritten, since it is too long for the model's "
  .. "window; shorten or delete CONTEXT.md"

---@type table<string, async fun(action: function, ...): ...> by root
local queues = {}

---Runs `action` once this process has no other pass under way in the project.
---@async
---@param root string
---@param action async fun(...): ...
---@return any ...
function pass.in_turn(root, action, ...)
  queues[root] = queues[root] or async.queue()
  return queues[root](action, ...)
end

---Returns once the passes asked for so far have ended.
---@async
---@param root? string every project, if left out
function pass.settled(root)
  for _, each in ipairs(root and { root } or tables.sorted_keys(queues)) do
    pass.in_turn(each, function() end)
  end
end

---@async
---@param project Project
---@param session Session
---@param route Route?
---@param asked PassQuestion
---@param by_request boolean
---@return PassVerdict
local function call(project, session, route, asked, by_request)
  local said = model.complete(project, {
    session = session,
    purpose = "memory",
    route = failure.check(route, NO_MODEL),
    system = asked.system,
    prompt = asked.prompt,
    need = asked.need,
    retry_if_cut = true,
    deadline_ms = tuning.memory(project).deadline_ms,
  })
  return job.run("memory.verdict", "reach", project, asked.excerpt, asked.ids, said, by_request)
end

---@param tally PassTally
---@param reached PassVerdict
local function add_up(tally, reached)
  local written = reached.written
  tally.held, tally.context = reached.held or tally.held, reached.context or tally.context
  if written then
    tally.skipped, tally.warning = tally.skipped + written.skipped, written.warning
    for kind, done in pairs(tally.done) do
      tables.extend(done, written.done[kind])
    end
  end
end

---@async
---@param project Project
---@param session Session
---@param scope PassScope
---@param tally PassTally
local function work_through(project, session, scope, tally)
  session:prepare_files()
  local route = model.route(project, session)
  route = route and model.with_limits(session, route)
  local max_calls = tuning.memory(project).calls
  while tally.calls < max_calls and (scope.by_request or not spend.exhausted(project)) do
    local may_tidy = scope.by_request and tally.calls == 0
    local asked = job.run("memory.question", "next", project, scope, route, may_tidy)
    if not asked then
      break
    end
    local source = asked.excerpt.session
    tally.calls, tally.sessions[source] = tally.calls + 1, true
    local ok, reached = failure.try(call, project, session, route, asked, scope.by_request)
    if not ok then
      failure.try(job.run, "memory.backlog", "count_failure", project, source)
      error(reached, 0)
    end
    scope.passed_over[source] = reached.held and true or nil
    tally.context_kept = asked.context_kept
    add_up(tally, reached)
  end
  if tally.calls == 0 then
    job.run("memory.writer", "adopt", project)
  end
end

---@param tally PassTally
---@return string[] notes on what was stored
local function stored(tally)
  local notes = {}
  notes[1] = operations.count(tally.done) > 0 and operations.summary(tally.done) or nil
  notes[#notes + 1] = tally.context and "working context rewritten" or nil
  return notes
end

---@async
---@param project Project
---@param session Session
---@param scope PassScope
---@param tally PassTally
---@return PassOutcome
---@return string[] notes
local function carry_out(project, session, scope, tally)
  work_through(project, session, scope, tally)
  local notes, undone = stored(tally), {}
  local outcome = notes[1] and "updated" or "unchanged"
  local left, over = job.run("memory.question", "remainder", project, scope)
  undone[1] = left > 0 and text.count(left, "message") .. " still pending" or nil
  undone[#undone + 1] = over > 0
      and ("memory is %d characters over maxMemoryChars, and agents do not get those"):format(over)
    or nil
  if tally.context_kept then
    table.insert(undone, CONTEXT_KEPT)
  end
  if undone[1] then
    outcome = "clipped"
    errors.record(project, "memory", "clipped: " .. table.concat(undone, "; "))
  end
  notes[#notes + 1] = tally.skipped > 0
      and text.count(tally.skipped, "operation") .. " skipped (a duplicate, an unknown id, or an entry changed meanwhile)"
    or nil
  notes[#notes + 1] = tally.warning
  return tally.held and "held" or outcome,
    tables.extend(tables.extend({ tally.held }, undone), notes)
end

---The caller has its turn, and has begun the pass in the ledger. A failure is an outcome.
---@async
---@param project Project
---@param session Session
---@param trigger PassTrigger
---@return PassRecord
function pass.run(project, session, trigger)
  local scope = { session = session.id, by_request = trigger == "request", passed_over = {} }
  local tally = { calls = 0, done = operations.of(), skipped = 0, context = false, sessions = {} }
  local ok, outcome, notes = failure.try(carry_out, project, session, scope, tally)
  if not ok then
    errors.record(project, "memory", outcome)
    outcome, notes = "failed", tables.extend({ outcome.message }, stored(tally))
  end
  local detail = text.collapse(redact.text(project, table.concat(notes, "; ")))
  local record = {
    at = clock.now(),
    trigger = trigger,
    outcome = outcome,
    detail = text.ellipsize(detail, MAX_DETAIL_CHARS),
    sessions = tables.sorted_keys(tally.sessions),
  }
  job.run("memory.ledger", "end_pass", project, record)
  return record
end

return pass
