-- Asks the policy scripts in force: the project's as approved, then the user's, then the shipped.
local builtin = require("policy.builtin")
local clock = require("base.clock")
local failure = require("base.failure")
local faults = require("policy.faults")
local scripts = require("policy.scripts")
local tables = require("base.tables")
local uv = require("luv")
local values = require("policy.values")
local worker = require("policy.worker")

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
  local ruling = rule(project, name, scripts.in_force(project.root, name), facts)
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
  return ruling.answer or error(ruling.problem, 0), scripts.origin(name, ruling.script)
end

---Like `decide`, for an answer that is only measured and never used, so it is not logged.
---@param project Project
---@param name string
---@param facts table
---@return table answer
function policy.preview(project, name, facts)
  facts = tables.merge({ now = clock.now() }, facts, { settings = project.settings })
  local ruling = rule(project, name, scripts.in_force(project.root, name), facts)
  return ruling.answer or error(ruling.problem, 0)
end

---Like `decide`, before any project is known: only the user's scripts have a say.
---@param name string
---@param facts table
---@return table answer
function policy.decide_for_user(name, facts)
  local base = { now = clock.now(), settings = require("settings").of(nil).values }
  local ruling = rule(nil, name, scripts.in_force(nil, name), tables.merge(base, facts))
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
  return tables.merge(outcome, scripts.origin(name, ruling.script)), ruling.printed
end

---Whether any script but the embedded one has a say in a decision.
---@param project Project
---@param name string
---@return boolean
function policy.is_overridden(project, name)
  return scripts.in_force(project.root, name)[1] ~= nil
end

---The engine reads every declared setting, so an edit may change only defaults and bounds.
---@param edited table
---@return string? problem
local function check_declarations(edited)
  local original = builtin.load("settings")
  for name in pairs(tables.merge(original, edited)) do
    local before, after = original[name], edited[name]
    if not before or type(after) ~= "table" then
      return ("must declare the same settings as this release, but differs in %s"):format(name)
    end
    for key in pairs(tables.merge(before, after)) do
      local tunable = key == "default" or key == "min" or key == "max" or key == "description"
      local same_type = (math.type(before[key]) or type(before[key]))
        == (math.type(after[key]) or type(after[key]))
      if
        not (same_type and (tunable or type(after[key]) == "table" or after[key] == before[key]))
      then
        return ("%s.%s does not fit this release"):format(name, key)
      end
    end
  end
  return nil
end

---@type table<string, SettingDeclaration>?
local declarations

---What a shipped script returns, whatever the other layers say.
---@param name string such as "notice" or "prompts/memory"
---@return any
function policy.shipped(name)
  if name == "settings" and declarations then
    return declarations
  end
  local edited = scripts.edited_shipped(name)
  if name == "settings" then
    declarations = edited and values.of(edited, check_declarations) or builtin.load(name)
    return declarations
  elseif not edited or scripts.TABLES[name] then
    return edited and values.of(edited) or builtin.load(name)
  end
  return function(facts)
    local ruling = rule(nil, name, { edited }, facts)
    return ruling.answer or error(ruling.problem, 0)
  end
end

---The values of the project's and the user's settings.lua, in that order. Asked before every
---check, so it must be cheap, and each `values` stays the same table until its file changes.
---@param root string? without one, only the user's
---@return SettingsSource[]
function policy.settings_sources(root)
  return tables.map(scripts.in_force(root, "settings"), function(script)
    local found = values.of(script)
    return found and scripts.settings_source(script, found)
  end)
end

return policy
