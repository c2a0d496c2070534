-- The sample facts of each decision, and help with facts that a person has typed.
local contract = require("script.contract")
local marshal = require("core.marshal")
local shape = require("policy.shape")
local tables = require("base.tables")

local samples = {}

---The time of a test's facts, unless it gives one: 2026-01-01T12:00:00Z.
samples.FIXED_NOW = 1767268800000

-- These have few facts, and each sways the answer, so none is guessed.
local TAKEN_AS_TYPED =
  tables.set({ "autolearn", "consolidate", "handoff", "language", "notice", "pending_question" })

---A failure of the shipped script on facts like these is most likely for want of one.
---@param name string
---@param given table
---@param problem string
---@return string
function samples.explain(name, given, problem)
  return shape.check_facts(name, given) or problem
end

---A copy of one of the contract's samples.
---@param name string
---@param index? integer
---@return table
function samples.of(name, index)
  local all = contract.of(name).samples
  local sample = all[index or 1]
  if not sample then
    error(("%s has samples 1 to %d"):format(name, #all), 0)
  end
  return marshal.decode(marshal.encode(sample))
end

---Lets a person type only the facts that matter: other required ones come from the first sample.
---@param name string
---@param given any
---@return any facts
---@return string? note that names what was borrowed
function samples.borrow(name, given)
  if TAKEN_AS_TYPED[name] or shape.check_facts(name, given, true) then
    return given
  end
  local record = assert(contract.find_type(name, contract.of(name).facts))
  local sample, borrowed = samples.of(name), {}
  for _, field in ipairs(contract.fields(name, record)) do
    if not field.optional and given[field.name] == nil then
      borrowed[field.name] = sample[field.name]
    end
  end
  local names = table.concat(tables.sorted_keys(borrowed), ", ")
  return tables.merge(borrowed, given), names ~= "" and "taken from the sample: " .. names or nil
end

return samples
