-- Puts logged facts to the working copy, and shows what would change.
local decisions = require("policy.decisions")
local facts = require("policy.facts")
local inspect = require("policy.inspect")
local job = require("base.job")
local json = require("base.json")
local layers = require("script.layers")
local resolve = require("settings.resolve")
local tables = require("base.tables")
local worker = require("script.worker")
local working = require("authoring.working")

---@class ChangedAnswer: LoggedDecision
---@field before table
---@field after table

---@class Replay
---@field project Project
---@field defaults Settings
---@field scripted table<string, any> the settings that the working copy sets
---@field stacks table<string, Script[]>
---@field faults table<string, true>

local replay = {}

---@param before table
---@param after table
---@return string[] keys whose values differ, the reason aside
function replay.differing(before, after)
  return tables.filter(tables.sorted_keys(tables.merge(before, after)), function(key)
    return key ~= "reason" and inspect(before[key]) ~= inspect(after[key])
  end)
end

---@param state Replay
---@param name string
---@param found Fault[]
local function note_faults(state, name, found)
  for _, fault in ipairs(found) do
    state.faults[working.describe(state.project, fault)] = true
    if fault.kind == "overrun" or fault.kind == "stall" then -- once is enough to wait for
      state.stacks[name] = tables.filter(state.stacks[name] or {}, function(script)
        return script.file ~= fault.file
      end)
    end
  end
end

---@param state Replay
---@param entry LoggedDecision
---@return table? answer in the form that the log would hold; none if it cannot be asked
---@return Origin?
local function ask_again(state, entry)
  local name = entry.name
  local given = entry.facts and facts.complete(name, entry.facts, { settings = state.defaults })
  if not given then
    return nil
  end
  given.settings = tables.merge(given.settings, state.scripted)
  state.stacks[name] = state.stacks[name] or layers.working_copy(state.project, name)
  local ruling = worker.decide(name, state.stacks[name], given)
  note_faults(state, name, ruling.faults)
  local answer = ruling.answer and decisions.redacted(state.project, ruling.answer)
  return answer and json.decode(json.encode(answer)), layers.origin(name, ruling.script)
end

---@param project Project
---@param names string[] of decisions
---@param limit integer? of the changes that are listed
---@return { replayed: integer, changed: integer, skipped: integer, changes: ChangedAnswer[], faults: string[] }
function replay.run(project, names, limit)
  local _, scripted, found = working.settings(project)
  local defaults = resolve({}).values
  local state =
    { project = project, defaults = defaults, scripted = scripted, stacks = {}, faults = {} }
  note_faults(state, "settings", found)
  local entries, changes, skipped = job.run("policy.decisions", "read", project, names), {}, 0
  for _, entry in ipairs(entries) do
    local after, origin = ask_again(state, entry)
    if not after then
      skipped = skipped + 1
    elseif replay.differing(entry.answer, after)[1] then
      json.object(entry.facts.settings)
      local change = { time = entry.time, name = entry.name, facts = entry.facts }
      table.insert(changes, tables.merge(change, origin, { before = entry.answer, after = after }))
    end
  end
  return {
    replayed = #entries - skipped,
    changed = #changes,
    skipped = skipped,
    changes = tables.last(changes, limit or #changes),
    faults = tables.sorted_keys(state.faults),
  }
end

return replay
