-- Loads every script of the working copy, and calls it on its decision's sample facts.
local builtin = require("script.builtin")
local clock = require("base.clock")
local contract = require("script.contract")
local facts = require("policy.facts")
local layers = require("script.layers")
local shape = require("policy.shape")
local survey = require("policy.survey")
local tables = require("base.tables")
local worker = require("script.worker")
local working = require("authoring.working")

---@class CheckedScript
---@field name? string none for a file that is named for no decision
---@field layer? Layer
---@field file string
---@field ok boolean
---@field problems string[]

local checking = {}

-- Sessions are full of long lines, such as minified code, and those are what stall a pattern.
local LONG_LINE = ("const key = value(42, 'some text'); "):rep(2000) .. ("0a"):rep(500)

---@param name string
---@param stack Script[]
---@param settings Settings
---@return Fault[] of the first script, or of the embedded one if there is none
local function try_samples(name, stack, settings)
  local found, file = {}, layers.origin(name, stack[1]).file
  for index in ipairs(contract.of(name).samples) do
    local base = { settings = settings, now = clock.now() }
    local given, problem = facts.complete(name, facts.sample(name, index), base)
    local ruling = given and worker.decide(name, stack, given) or { faults = {} }
    problem = problem or ruling.problem or shape.check_answer(name, ruling.answer)
    tables.extend(found, ruling.faults)
    found[#found + 1] = not stack[1] and problem and { file = file, message = problem } or nil
    if found[1] and found[#found].kind ~= "call" then
      break -- it would fare the same, and as slowly, on any facts
    end
  end
  return found
end

---@param project Project
---@param name string
---@param script Script? none for the embedded one
---@param found Fault[]
---@return CheckedScript
local function verdict(project, name, script, found)
  local checked = layers.origin(name, script) --[[@as CheckedScript]]
  local seen = {}
  checked.problems = tables.map(found, function(fault)
    local problem = working.describe(project, fault)
    local is_news = fault.file == checked.file and not seen[problem]
    seen[problem] = true
    return is_news and problem or nil
  end)
  checked.name, checked.ok = name, #checked.problems == 0
  return checked
end

---@param project Project
---@param only? string[] names
---@return CheckedScript[]
function checking.run(project, only)
  local settings, _, settings_faults = working.settings(project)
  local results = {}
  for _, name in ipairs(only or layers.names()) do
    local stack = layers.working_copy(project, name)
    local found = name == "settings" and settings_faults
      or name == "redact" and select(2, working.redact(project, LONG_LINE))
    for _, script in ipairs(stack) do
      -- Each is asked alone, or one that answers would hide those below it.
      local own = found or try_samples(name, { script }, settings)
      results[#results + 1] = verdict(project, name, script, own)
    end
    if not (stack[#stack] and stack[#stack].layer == "builtin") then
      builtin.load(name)
      results[#results + 1] = verdict(project, name, nil, found or try_samples(name, {}, settings))
    end
  end
  for _, stray in ipairs(only and {} or survey.strays(project)) do
    local problems = { survey.describe_stray(project, stray) }
    results[#results + 1] = { file = stray.file, ok = false, problems = problems }
  end
  return results
end

---The shipped scripts are only counted, unless one fails.
---@param project Project
---@param results CheckedScript[]
---@return string text
---@return integer failed
function checking.describe(project, results)
  local lines, failed, shipped = {}, 0, 0
  for _, checked in ipairs(results) do
    failed = failed + (checked.ok and 0 or 1)
    if checked.ok and checked.layer == "builtin" then
      shipped = shipped + 1
    elseif checked.ok then
      lines[#lines + 1] = "ok - " .. layers.shown(project, checked.file)
    end
    for _, problem in ipairs(checked.problems) do
      lines[#lines + 1] = "not ok - " .. problem
    end
  end
  lines[#lines + 1] = ("%d passed (%d of them shipped), %d failed"):format(
    #results - failed,
    shipped,
    failed
  )
  return table.concat(lines, "\n"), failed
end

return checking
