local flag = require("operation.catalog").flag
local inspect = require("policy.inspect")
local job = require("base.job")
local json = require("base.json")
local layers = require("script.layers")
local selection = require("operation.declared.policy.selection")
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
  local lines = { selection.heading(project, entry) }
  if entry.withheld then
    lines[2] = "  Its facts and answer were not kept: " .. layers.shown(project, entry.withheld)
    lines[3] = entry.reason and "  reason  " .. text.collapse(entry.reason)
    return table.concat(lines, "\n")
  end
  local facts, answer = tables.merge(entry.facts), tables.merge(entry.answer)
  answer.reason = nil
  if not full then
    facts.now = nil
  end
  if not next(facts.settings) then
    facts.settings = nil
  end
  lines[2] = "  facts   " .. show(facts, full)
  lines[3] = "  answer  " .. show(answer, full)
  lines[4] = "  reason  " .. text.collapse(entry.answer.reason)
  for _, fault in ipairs(entry.faults or {}) do
    table.insert(lines, "  fault   " .. text.collapse(layers.shown(project, fault)))
  end
  return table.concat(lines, "\n")
end

---@type Operation
return {
  summary = "Show the latest decisions",
  parameters = { selection.NAMES, selection.LIMIT, flag("full", "Show facts and answers uncut") },
  callers = "person", -- facts can hold a reply that was held to keep it from an agent
  json = { decisions = {} },
  run = function(arguments, call)
    local names = selection.names(arguments.names)
    local entries = job.run("policy.decisions", "read", call.project, names, arguments.limit)
    for _, entry in ipairs(entries) do
      entry.tick = nil
      json.object(entry.facts and entry.facts.settings or {})
    end
    return { data = { decisions = entries }, extra = arguments }
  end,
  describe = function(data, call, asked)
    local blocks = tables.filter_map(data.decisions, function(entry)
      return describe(call.project, entry, asked.full == true)
    end)
    return blocks[1] and table.concat(blocks, "\n\n")
      or "No such decision has been logged in this project."
  end,
}
