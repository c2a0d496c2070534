-- Gathers what each feature says of a project, for `status`, `/context` and `doctor`.
local embedded = require("core.embedded")
local failure = require("base.failure")
local modules = require("base.modules")
local tables = require("base.tables")

---@class Finding
---@field problem string
---@field remedy string
---@field advice? boolean worth knowing, but nothing is broken

---What lua/<feature>/health.lua returns. Neither function writes in the project, and both are
---quick: `/context` calls them on the loop that answers checks.
---@class Health
---@field title string
---@field key? string its name in `status --json` and `doctor --json`; by default its folder's
---@field order integer
---@field status? fun(project: Project): table, string[] data for --json, and lines for people
---@field doctor? fun(project: Project): Finding[]

local report = {}

---@return { name: string, health: Health }[]
local function features()
  local found = tables.map(modules.find("^lua/(.+)/health%.lua$"), function(folder)
    local health = require(folder:gsub("/", ".") .. ".health")
    return { name = health.key or folder:match("[^/]+$"), health = health }
  end)
  table.sort(found, function(a, b)
    return a.health.order < b.health.order
  end)
  return found
end

---@param project Project
---@return table data
---@return { title: string, lines: string[] }[] sections what each feature says to people
function report.status(project)
  local data = { root = project.root, version = embedded.version }
  local sections = { { title = "Project", lines = { project.root } } }
  for _, feature in ipairs(features()) do
    if feature.health.status then
      local ok, section, said = failure.try(feature.health.status, project)
      if not ok then
        section, said = { error = section.message }, { section.message }
      end
      data[feature.name] = section
      table.insert(sections, { title = feature.health.title, lines = said })
    end
  end
  return data, sections
end

---@param project Project
---@return (Finding|{ area: string })[]
function report.findings(project)
  local findings = {}
  for _, feature in ipairs(features()) do
    if feature.health.doctor then
      local ok, found = failure.try(feature.health.doctor, project)
      if not ok then
        found = { { problem = found.message, remedy = "Mend that, then run doctor again." } }
      end
      for _, finding in ipairs(found) do
        findings[#findings + 1] = tables.merge(finding, { area = feature.name })
      end
    end
  end
  return findings
end

return report
