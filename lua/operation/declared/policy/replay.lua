-- Puts logged facts to the working copy, and shows what would change.
local decisions = require("policy.decisions")
local facts = require("policy.facts")
local failure = require("base.failure")
local inspect = require("policy.inspect")
local job = require("base.job")
local json = require("base.json")
local layers = require("script.layers")
local selection = require("operation.declared.policy.selection")
local tables = require("base.tables")
local text = require("base.text")
local worker = require("script.worker")
local working = require("authoring.working")

---@class ChangedAnswer: LoggedDecision
---@field before table
---@field after table

---@class Replay
---@field project Project
---@field scripted table<string, any> the settings that the working copy sets
---@field stacks table<string, Script[]>
---@field faults table<string, true>

---@param before table
---@param after table
---@return string[] keys whose values differ, the reason aside
local function differing(before, after)
  return tables.map(tables.sorted_keys(tables.merge(before, after)), function(key)
    return key ~= "reason" and inspect(before[key]) ~= inspect(after[key]) and key or nil
  end)
end

---@param replay Replay
---@param name string
---@param found Fault[]
local function note_faults(replay, name, found)
  for _, fault in ipairs(found) do
    replay.faults[working.describe(replay.project, fault)] = true
    if fault.kind == "overrun" or fault.kind == "stall" then -- once is enough to wait for
      replay.stacks[name] = tables.map(replay.stacks[name] or {}, function(script)
        return script.file ~= fault.file and script or nil
      end)
    end
  end
end

---@param replay Replay
---@param entry LoggedDecision
---@return table? answer in the form that the log would hold; none if it cannot be asked
---@return Origin?
local function ask_again(replay, entry)
  local name = entry.name
  local given = entry.facts
    and facts.complete(name, entry.facts, { settings = facts.default_settings() })
  if not given then
    return nil
  end
  given.settings = tables.merge(given.settings, replay.scripted)
  replay.stacks[name] = replay.stacks[name] or layers.working_copy(replay.project, name)
  local ruling = worker.decide(name, replay.stacks[name], given)
  note_faults(replay, name, ruling.faults)
  local answer = ruling.answer and decisions.redacted(replay.project, ruling.answer)
  return answer and json.decode(json.encode(answer)), layers.origin(name, ruling.script)
end

---@param key string
---@param before any
---@param after any
---@return string[] lines
local function contrast(key, before, after)
  local old, new = inspect(before), inspect(after)
  if text.length(old .. new) <= 70 then
    return { ("%s: %s -> %s"):format(key, old, new) }
  elseif type(before) == "string" and type(after) == "string" then
    old, new = text.printable(before), text.printable(after)
  end
  local diff = failure.check(require("core.git").diff(old .. "\n", new .. "\n", 2))
  local lines = tables.map(text.lines(diff.text), function(line)
    return "  " .. (line:find("^@@") and "…" or line)
  end)
  lines[1] = key .. ":"
  return lines
end

---@param project Project
---@param change ChangedAnswer
---@return string
local function describe_change(project, change)
  local lines = { selection.heading(project, change) }
  for _, key in ipairs(differing(change.before, change.after)) do
    tables.extend(lines, contrast(key, change.before[key], change.after[key]))
  end
  lines[#lines + 1] = "reason: " .. text.collapse(change.after.reason)
  return table.concat(lines, "\n  ")
end

---@param arguments { names: string[]?, limit: integer? }
---@param call Call
---@return Outcome
local function run(arguments, call)
  local project = call.project
  local _, scripted, found = working.settings(project)
  local replay = { project = project, scripted = scripted, stacks = {}, faults = {} }
  note_faults(replay, "settings", found)
  local entries = job.run("policy.decisions", "read", project, selection.names(arguments.names))
  local changes, skipped = {}, 0
  for _, entry in ipairs(entries) do
    local after, origin = ask_again(replay, entry)
    skipped = skipped + (after and 0 or 1)
    if after and differing(entry.answer, after)[1] then
      json.object(entry.facts.settings)
      local change = { time = entry.time, name = entry.name, facts = entry.facts }
      changes[#changes + 1] = tables.merge(change, origin, { before = entry.answer, after = after })
    end
  end

  local data = { replayed = #entries - skipped, changed = #changes, skipped = skipped }
  data.changes = tables.last(changes, arguments.limit or #changes)
  data.faults = tables.sorted_keys(replay.faults)
  return { data = data, failed = data.faults[1] ~= nil }
end

---@type Operation
return {
  summary = "Show which logged answers the scripts would change",
  details = "Takes the project's scripts as they are on disk, approved or not.\n"
    .. "A new reason alone is no change. Exits with 1 if a script fails.",
  parameters = { selection.NAMES, selection.LIMIT },
  callers = "person",
  patient = true,
  json = { replayed = 0, changed = 0, skipped = 0, changes = {}, faults = {} },
  run = run,
  describe = function(data, call)
    local said = ""
    for _, change in ipairs(data.changes) do
      said = said .. describe_change(call.project, change) .. "\n\n"
    end
    for _, fault in ipairs(data.faults) do
      said = said .. "not ok - " .. fault .. "\n"
    end
    said = said
      .. ("%s replayed, %d would change"):format(
        text.count(data.replayed, "decision"),
        data.changed
      )
    if #data.changes < data.changed then
      said = said .. (" (the newest %d are shown; see --limit)"):format(#data.changes)
    end
    if data.skipped > 0 then
      said = said
        .. ("; %d skipped, whose facts were not kept or no longer fit"):format(data.skipped)
    end
    return said
  end,
}
