-- Loads every script of the working copy, and calls it on its decision's sample facts.
local builtin = require("script.builtin")
local clock = require("base.clock")
local contract = require("script.contract")
local facts = require("policy.facts")
local filepath = require("base.filepath")
local inventory = require("policy.inventory")
local layers = require("script.layers")
local samples = require("authoring.samples")
local shape = require("policy.shape")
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
  local found, base = {}, { settings = settings, now = clock.now() }
  for index in ipairs(contract.of(name).samples) do
    local given, problem = facts.complete(name, samples.of(name, index), base)
    local ruling = given and worker.decide(name, stack, given) or { faults = {} }
    problem = problem or ruling.problem or shape.check_answer(name, ruling.answer)
    tables.extend(found, ruling.faults)
    if problem and not stack[1] then
      table.insert(found, { file = builtin.path(name), message = problem })
    end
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
  local problems, seen = {}, {}
  for _, fault in ipairs(found) do
    local problem = working.describe(project, fault)
    if fault.file == checked.file and not seen[problem] then
      table.insert(problems, problem)
    end
    seen[problem] = true
  end
  checked.name, checked.problems, checked.ok = name, problems, #problems == 0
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
      table.insert(results, verdict(project, name, script, own))
    end
    if not (stack[#stack] and stack[#stack].layer == "builtin") then
      builtin.load(name)
      table.insert(results, verdict(project, name, nil, found or try_samples(name, {}, settings)))
    end
  end
  for _, stray in ipairs(only and {} or inventory.strays(project)) do
    -- Earlier releases passed whatever lay in limits/, so only a likely slip fails there.
    if stray.meant or filepath.name(filepath.parent(stray.file)) ~= "limits" then
      local problems = { inventory.describe_stray(project, stray) }
      table.insert(results, { file = stray.file, ok = false, problems = problems })
    end
  end
  return results
end

---The shipped scripts are only counted, unless one fails.
---@param project Project
---@param results CheckedScript[]
---@return string
function checking.describe(project, results)
  local lines, failed, shipped = {}, 0, 0
  for _, checked in ipairs(results) do
    failed = failed + (checked.ok and 0 or 1)
    if checked.ok and checked.layer == "builtin" then
      shipped = shipped + 1
    elseif checked.ok then
      table.insert(lines, "ok - " .. layers.shown(project, checked.file))
    end
    for _, problem in ipairs(checked.problems) do
      table.insert(lines, "not ok - " .. problem)
    end
  end
  local tally = "%d passed (%d of them shipped), %d failed"
  table.insert(lines, tally:format(#results - failed, shipped, failed))
  return table.concat(lines, "\n")
end

return checking
