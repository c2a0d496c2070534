-- Brings what earlier tools left in .pi/ and ~/.omp to where Watchkeep keeps it.
local async = require("base.async")
local errors = require("project.errors")
local failure = require("base.failure")
local job = require("base.job")

local migration = {}

---@type table<string, Future> by root; a migration that failed is taken out
local started = {}

---@param project Project
local function migrate(project)
  local ok, outcome = failure.try(job.run, "compat.migration.steps", "run", project)
  if not ok then
    errors.record(project, "migration", outcome)
  end
  if not (ok and outcome) then
    started[project.root] = nil
  end
end

---Returns once the project is migrated. That happens once in a process, and again after a failure,
---which goes to errors.log. It never throws. The caller must not hold the memory's lock.
---@param project Project
function migration.ensure(project)
  local finished = started[project.root]
  if not finished then
    finished = async.future()
    started[project.root] = finished
    migrate(project)
    finished:settle(true)
  end
  finished:wait() ---@diagnostic disable-line: await-in-sync -- only unsettled inside a task
end

return migration
