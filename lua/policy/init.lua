-- Asks the policy scripts in force: the project's as approved, then the user's, then the shipped.
local clock = require("base.clock")
local failure = require("base.failure")
local faults = require("script.faults")
local layers = require("script.layers")
local tables = require("base.tables")
local uv = require("luv")
local worker = require("script.worker")

local policy = {}

---@param project Project? whose patterns redact what a failing script says
---@param name string
---@param stack Script[]
---@param facts table
---@return Ruling
local function rule(project, name, stack, facts)
  local by_file, histories = {}, {}
  stack = tables.map(stack, function(script)
    local history = faults.history(script)
    by_file[script.file], script.last_good = script, history.last_good
    histories[script] = history
    return not history.suspended and script or nil
  end)
  local ruling = worker.decide(name, stack, facts)
  for _, script in ipairs(ruling.sound) do
    faults.record_sound(script, histories[script])
  end
  for _, fault in ipairs(ruling.faults) do
    fault.message = project and require("redact").text(project, fault.message)
      or require("redact.secrets").redact(fault.message)
    faults.record(by_file[fault.file], fault)
  end
  return ruling
end

---@param project Project
---@param name string
---@param facts table
---@return Ruling
local function rule_and_log(project, name, facts)
  local ruling = rule(project, name, layers.in_force(project.root, name), facts)
  if ruling.answer then
    require("policy.decisions").record(project, name, facts, ruling)
  end
  return ruling
end

---Fills in `settings` and `now`, and always gives an answer of the right shape. It does not wait
---on the event loop, so nothing else happens meanwhile.
---@param project Project
---@param name string
---@param facts table plain data
---@return table answer
---@return Origin origin
function policy.decide(project, name, facts)
  facts = tables.merge({ now = clock.now() }, facts, { settings = project.settings })
  local ruling = rule_and_log(project, name, facts)
  return ruling.answer or error(ruling.problem, 0), layers.origin(name, ruling.script)
end

---Like `decide`, for an answer that is only measured and never used, so it is not logged.
---@param project Project
---@param name string
---@param facts table
---@return table answer
function policy.preview(project, name, facts)
  facts = tables.merge({ now = clock.now() }, facts, { settings = project.settings })
  local ruling = rule(project, name, layers.in_force(project.root, name), facts)
  return ruling.answer or error(ruling.problem, 0)
end

---Like `decide`, before any project is known: only the user's scripts have a say.
---@param name string
---@param facts table
---@return table answer
function policy.decide_for_user(name, facts)
  local base = { now = clock.now(), settings = require("settings").of(nil).values }
  local ruling = rule(nil, name, layers.in_force(nil, name), tables.merge(base, facts))
  return ruling.answer or error(ruling.problem, 0)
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
  local ruling = rule_and_log(project, name, assert(facts))
  local elapsed_ms = (uv.hrtime() - started) / 1e6
  local outcome = {
    decision = failure.check(ruling.answer, ruling.problem),
    faults = tables.map(ruling.faults, faults.describe),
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
  local ruling = rule(nil, name, { layers.edited_shipped(name) }, facts)
  return ruling.answer or error(ruling.problem, 0)
end

return policy
