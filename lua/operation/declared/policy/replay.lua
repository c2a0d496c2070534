local failure = require("base.failure")
local inspect = require("policy.inspect")
local selection = require("operation.declared.policy.selection")
local tables = require("base.tables")
local text = require("base.text")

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
  local lines = tables.filter_map(text.lines(diff.text), function(line)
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
  for _, key in ipairs(require("authoring.replay").differing(change.before, change.after)) do
    tables.extend(lines, contrast(key, change.before[key], change.after[key]))
  end
  table.insert(lines, "reason: " .. text.collapse(change.after.reason))
  return table.concat(lines, "\n  ")
end

---@type Operation
return {
  summary = "Show which logged answers the scripts would change",
  details = "Takes the project's scripts as they are on disk, approved or not.\n"
    .. "A new reason alone is no change. Exits with 1 if a script fails.",
  parameters = { selection.NAMES, selection.LIMIT },
  callers = "person",
  json = { replayed = 0, changed = 0, skipped = 0, changes = {}, faults = {} },
  run = function(arguments, call)
    local names = selection.names(arguments.names)
    local data = require("authoring.replay").run(call.project, names, arguments.limit)
    return { data = data, failed = data.faults[1] ~= nil }
  end,
  describe = function(data, call)
    local lines = tables.filter_map(data.changes, function(change)
      return describe_change(call.project, change) .. "\n"
    end)
    for _, fault in ipairs(data.faults) do
      table.insert(lines, "not ok - " .. fault)
    end
    local tally = ("%s replayed, %d would change"):format(
      text.count(data.replayed, "decision"),
      data.changed
    )
    if #data.changes < data.changed then
      tally = tally .. (" (the newest %d are shown; see --limit)"):format(#data.changes)
    end
    if data.skipped > 0 then
      tally = ("%s; %d skipped, whose facts were not kept or no longer fit"):format(
        tally,
        data.skipped
      )
    end
    return table.concat(tables.extend(lines, { tally }), "\n")
  end,
}
