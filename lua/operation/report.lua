-- Gathers what each feature says of a project, for `status`, `/context` and `doctor`.
local embedded = require("core.embedded")
local failure = require("base.failure")
local modules = require("base.modules")
local tables = require("base.tables")

---@class Finding
---@field problem string
---@field remedy string
---@field advice? boolean worth knowing, but nothing is broken

---What lua/<feature>/health.lua returns. Nothing in it writes in the project.
---@class Health
---@field order integer
---@field key? string its name in `status --json` and `doctor --json`; by default its folder's
---@field title? string of its section in `status`
---@field status? fun(project: Project): table quick, as it runs on the loop that answers checks
---@field describe? fun(data: table, project: Project): string[] that status, as lines for people
---@field doctor? fun(project: Project): Finding[]

local report = {}

---@param part "status"|"doctor"
---@return Health[] features those that have that part, in order and each with its key
local function features_with(part)
  local found = tables.filter_map(modules.find("^lua/(.+)/health%.lua$"), function(folder)
    local health = require(folder:gsub("/", ".") .. ".health")
    return tables.merge({ key = folder:match("[^/]+$") }, health)
  end)
  table.sort(found, function(a, b)
    return a.order < b.order
  end)
  return tables.filter(found, function(health)
    return health[part]
  end)
end

---One feature's failure hides no other's section.
---@param project Project
---@return table data
function report.status(project)
  local data = { root = project.root, version = embedded.version }
  for _, feature in ipairs(features_with("status")) do
    local ok, section = failure.try(feature.status, project)
    data[feature.key] = ok and section or { error = section.message }
  end
  return data
end

---@param feature Health
---@param section table
---@param project Project
---@return string[]
local function lines_of(feature, section, project)
  if section.error then
    return { section.error }
  end
  local ok, lines = failure.try(feature.describe, section, project)
  return ok and lines or { lines.message }
end

---@param data table as `status` gives it
---@param project Project
---@return string
function report.describe(data, project)
  local lines = { "Project   " .. data.root }
  for _, feature in ipairs(features_with("status")) do
    for index, line in ipairs(lines_of(feature, data[feature.key], project)) do
      table.insert(lines, ("%-10s%s"):format(index == 1 and feature.title or "", line))
    end
  end
  return table.concat(lines, "\n")
end

---@param project Project
---@return (Finding|{ area: string })[]
function report.findings(project)
  local findings = {}
  for _, feature in ipairs(features_with("doctor")) do
    local ok, found = failure.try(feature.doctor, project)
    if not ok then
      found = { { problem = found.message, remedy = "Mend that, then run doctor again." } }
    end
    for _, finding in ipairs(found) do
      table.insert(findings, tables.merge(finding, { area = feature.key }))
    end
  end
  return findings
end

return report
