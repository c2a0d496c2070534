-- `watchkeep policy log`: the latest decisions, oldest first.
local decisions = require("policy.decisions")
local inspect = require("policy.inspect")
local json = require("base.json")
local layers = require("script.layers")
local selection = require("authoring.tools.selection")
local tables = require("base.tables")
local text = require("base.text")

local BRIEF_CHARS = 100

---@param value table
---@param full boolean
---@return string
local function show(value, full)
  local shown = inspect(value, "  ")
  return full and shown or text.ellipsize(text.collapse((shown:gsub(",\n *}", " }"))), BRIEF_CHARS)
end

---@param project Project
---@param entry LoggedDecision
---@param full boolean
---@return string
local function describe(project, entry, full)
  local lines = {
    ("%s  %s: %s"):format(selection.heading(entry), entry.layer, layers.shown(project, entry.file)),
  }
  if entry.withheld then
    lines[2] = "  Its facts and answer were not kept: " .. layers.shown(project, entry.withheld)
    lines[3] = entry.reason and "  reason  " .. text.collapse(entry.reason)
    return table.concat(lines, "\n")
  end
  local facts, answer = tables.merge(entry.facts), tables.merge(entry.answer)
  answer.reason, facts.now = nil, full and facts.now or nil
  facts.settings = next(facts.settings) and facts.settings or nil
  lines[2] = "  facts   " .. show(facts, full)
  lines[3] = "  answer  " .. show(answer, full)
  lines[4] = "  reason  " .. text.collapse(entry.answer.reason)
  for _, fault in ipairs(entry.faults or {}) do
    lines[#lines + 1] = "  fault   " .. text.collapse(layers.shown(project, fault))
  end
  return table.concat(lines, "\n")
end

---@param call Call
---@return Outcome
return function(call)
  local entries = decisions.read(call.project, selection.names(call), selection.limit(call))
  local blocks = tables.map(entries, function(entry)
    entry.tick = nil
    json.object(entry.facts and entry.facts.settings or {})
    return describe(call.project, entry, call.options.full == true)
  end)
  return {
    data = { decisions = entries },
    text = blocks[1] and table.concat(blocks, "\n\n")
      or "No such decision has been logged in this project.",
  }
end
