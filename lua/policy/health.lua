local layers = require("script.layers")
local redact = require("redact")
local survey = require("policy.survey")
local tables = require("base.tables")

local APPROVE = "`watchkeep policy trust` or /policy trust"
local BLOCKED = "Automatic memory and skills passes wait, and notices carry no diffs: %s"

---@param overrides Override[]
---@return string[] names
local function awaiting(overrides)
  return tables.map(overrides, function(override)
    return override.awaiting and override.name
  end)
end

---@param project Project
---@return Override[]
---@return string? blocked why redaction fails closed, here or in a serving engine
local function examine(project)
  local blocked = redact.blocked(project)
  local overrides = survey.overrides(project)
  for _, override in ipairs(overrides) do
    blocked = blocked
      or override.name == "redact" and override.suspended and override.problem
      or nil
  end
  return overrides, blocked
end

---@param project Project
---@return table data, string[] lines
local function status(project)
  local overrides, blocked = examine(project)
  local strays, lines = survey.strays(project), {}
  for _, override in ipairs(overrides) do
    tables.extend(lines, survey.describe(project, override))
  end
  for _, stray in ipairs(strays) do
    lines[#lines + 1] = survey.describe_stray(project, stray)
  end
  local waiting = awaiting(overrides)
  lines[#lines + 1] = waiting[1] and "Approval is waiting: run " .. APPROVE
  lines[#lines + 1] = blocked and BLOCKED:format(layers.shown(project, blocked))
  local data = { overrides = overrides, awaiting = waiting, strays = strays, blocked = blocked }
  return data, lines[1] and lines or { "The shipped scripts decide everything" }
end

---@param project Project
---@return Finding[]
local function doctor(project)
  local overrides, blocked = examine(project)
  local findings = tables.map(overrides, function(override)
    return override.problem
      and {
        problem = layers.shown(project, override.problem)
          .. (override.suspended and "; it is suspended until it is edited" or ""),
        remedy = "Mend the script, and try it with `watchkeep policy check`.",
      }
  end)
  for _, stray in ipairs(survey.strays(project)) do
    findings[#findings + 1] = {
      problem = survey.describe_stray(project, stray),
      remedy = "Rename it. `watchkeep policy list` shows the names.",
      advice = true,
    }
  end
  local waiting = awaiting(overrides)
  findings[#findings + 1] = waiting[1]
    and {
      problem = ("The project's policies await approval: %s."):format(table.concat(waiting, ", ")),
      remedy = ("Read and approve them with %s."):format(APPROVE),
      advice = true,
    }
  findings[#findings + 1] = blocked
    and {
      problem = BLOCKED:format(layers.shown(project, blocked)),
      remedy = "Mend or approve redact.lua. Nothing is lost meanwhile.",
    }
  return findings
end

---@type Health
return { title = "Policies", order = 70, status = status, doctor = doctor }
