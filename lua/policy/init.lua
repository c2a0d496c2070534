-- Asks the policy scripts in force: the project's as approved, then the user's, then the shipped.
-- Where there is an override, a task waits for the worker, and other tasks run meanwhile.
local clock = require("base.clock")
local failure = require("base.failure")
local faults = require("script.faults")
local layers = require("script.layers")
local redact = require("redact")
local secrets = require("redact.secrets")
local tables = require("base.tables")
local uv = require("luv")
local worker = require("script.worker")

local policy = {}

---@param project Project? whose patterns redact what a failing script says
---@param name string
---@param stack Script[]
---@param facts table
---@return Ruling
local function ask_and_record(project, name, stack, facts)
  local by_file, histories, active = {}, {}, {}
  for _, script in ipairs(stack) do
    local history = faults.history(script)
    by_file[script.file], histories[script] = script, history
    script.last_good = history.last_good
    if not history.suspended then
      table.insert(active, script)
    end
  end
  local ruling = worker.decide(name, active, facts)
  for _, script in ipairs(ruling.sound) do
    faults.record_sound(script, histories[script])
  end
  for _, fault in ipairs(ruling.faults) do
    fault.message = project and redact.text(project, fault.message) or secrets.redact(fault.message)
    faults.record(by_file[fault.file], fault)
  end
  return ruling
end

---The turn spans the history, so that the decisions queued behind a runaway see its suspension.
---@param project Project?
---@param name string
---@param facts table
---@param stack? Script[] by default those in force
---@return Ruling
local function rule(project, name, facts, stack)
  local root = project and project.root
  stack = stack or layers.in_force(root, name)
  if not stack[1] then
    return worker.decide(name, stack, facts)
  end
  return worker.in_turn(root or stack[1].file, ask_and_record, project, name, stack, facts)
end

---@param ruling Ruling
---@return table answer
local function answer_of(ruling)
  return ruling.answer or error(ruling.problem, 0)
end

---@param project Project
---@param facts table
---@return table
local function filled_in(project, facts)
  return tables.merge({ now = clock.now() }, facts, { settings = project.settings })
end

---Fills in `settings` and `now`, and always gives an answer of the right shape.
---@param project Project
---@param name string
---@param facts table plain data
---@return table answer
---@return Origin origin
function policy.decide(project, name, facts)
  facts = filled_in(project, facts)
  local ruling = rule(project, name, facts)
  require("policy.decisions").record(project, name, facts, ruling)
  return answer_of(ruling), layers.origin(name, ruling.script)
end

---Like `decide`, for an answer that is only measured and never used, so it is not logged.
---@param project Project
---@param name string
---@param facts table
---@return table answer
function policy.preview(project, name, facts)
  return answer_of(rule(project, name, filled_in(project, facts)))
end

---Like `decide`, before any project is known: only the user's scripts have a say.
---@param name string
---@param facts table with `settings`
---@return table answer
function policy.decide_for_user(name, facts)
  return answer_of(rule(nil, name, tables.merge({ now = clock.now() }, facts)))
end

---Like `decide`, for facts that a person or a client wrote: they are checked first.
---@param project Project
---@param name string
---@param given table its `settings` are laid over those in force
---@return { decision: table, layer: Layer, file: string, faults: string[], elapsedMs: number }
---@return string[] printed
function policy.evaluate(project, name, given)
  local base = { settings = project.settings, now = clock.now() }
  local facts, problem = require("policy.facts").complete(name, given, base)
  if not facts then
    failure.usage("%s", problem)
  end
  local started = uv.hrtime()
  local ruling = rule(project, name, assert(facts))
  require("policy.decisions").record(project, name, assert(facts), ruling)
  local elapsed_ms = (uv.hrtime() - started) / 1e6
  local outcome = {
    decision = failure.check(ruling.answer, ruling.problem),
    faults = tables.filter_map(ruling.faults, faults.describe),
    elapsedMs = elapsed_ms,
  }
  return tables.merge(outcome, layers.origin(name, ruling.script)), ruling.printed
end

---Whether any script but the embedded one has a say in a decision.
---@param project Project
---@param name string
---@return boolean
function policy.is_overridden(project, name)
  return layers.in_force(project.root, name)[1] ~= nil
end

---What the shipped script decides, whatever the other layers say.
---@param name string such as "notice" or "prompts/memory"
---@param facts table
---@return table answer
function policy.ask_shipped(name, facts)
  return answer_of(rule(nil, name, facts, { layers.edited_shipped(name) }))
end

return policy
