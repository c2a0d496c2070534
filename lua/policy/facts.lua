-- Facts that a person has written, made ready for a script.
local builtin = require("script.builtin")
local contract = require("script.contract")
local marshal = require("core.marshal")
local shape = require("policy.shape")
local tables = require("base.tables")

local facts = {}

---The time of a test's facts, unless it gives one: 2026-01-01T12:00:00Z.
facts.FIXED_NOW = 1767268800000

-- These have few facts, and each sways the answer, so none is guessed.
local TAKEN_AS_TYPED =
  tables.set({ "autolearn", "consolidate", "handoff", "language", "notice", "pending_question" })

---@return Settings
function facts.default_settings()
  local settings = {}
  for name, declaration in pairs(builtin.load("settings")) do
    settings[name] = declaration.default
  end
  return settings
end

---@param base Settings
---@param given table
---@return Settings? settings
---@return string? problem
local function lay_over(base, given)
  local settings = tables.merge(base)
  for key, value in pairs(given) do
    local assignments, problem = require("settings.values").check(key, value)
    if not assignments then
      return nil, problem
    end
    settings = value == base[key] and settings or tables.merge(settings, assignments)
  end
  return settings
end

---@param name string
---@param given any plain data
---@param base { settings: Settings, now: integer? } what is filled in
---@param partial? boolean facts may be left out
---@return table? complete
---@return string? problem
function facts.complete(name, given, base, partial)
  local problem = shape.check_facts(name, given, partial)
  if problem then
    return nil, problem
  end
  local settings, refusal = lay_over(base.settings, given.settings or {})
  if not settings then
    return nil, "in facts.settings, " .. refusal
  end
  return tables.merge({ now = base.now }, given, { settings = settings })
end

---A failure of the shipped script on facts like these is most likely for want of one.
---@param name string
---@param given table
---@param problem string
---@return string
function facts.explain(name, given, problem)
  return shape.check_facts(name, given) or problem
end

---A copy of one of the contract's samples.
---@param name string
---@param index? integer
---@return table
function facts.sample(name, index)
  local samples = contract.of(name).samples
  local sample = samples[index or 1]
  if not sample then
    error(("%s has samples 1 to %d"):format(name, #samples), 0)
  end
  return marshal.decode(marshal.encode(sample))
end

---Lets a person type only the facts that matter: other required ones come from the first sample.
---@param name string
---@param given any
---@return any facts
---@return string? note that names what was borrowed
function facts.borrow(name, given)
  if TAKEN_AS_TYPED[name] or shape.check_facts(name, given, true) then
    return given
  end
  local record = assert(contract.find_type(name, contract.of(name).facts))
  local sample, borrowed = facts.sample(name), {}
  for _, field in ipairs(contract.fields(name, record)) do
    if not field.optional and given[field.name] == nil then
      borrowed[field.name] = sample[field.name]
    end
  end
  local names = table.concat(tables.sorted_keys(borrowed), ", ")
  return tables.merge(borrowed, given), names ~= "" and "taken from the sample: " .. names or nil
end

return facts
