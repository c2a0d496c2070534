-- Mends the logs in DSH's home that release 1.0.0 left unable to migrate. All of this blocks.
local backups = require("compat.repair.backups")
local failure = require("base.failure")
local fs = require("base.fs")
local logs = require("hosts.log")
local mend = require("compat.repair.mend")
local plan = require("compat.repair.plan")
local private = require("place.private")
local running = require("hosts.dsh.running")
local store = require("hosts.dsh.store")
local tables = require("base.tables")

---@class RepairResult: LogPlan
---@field log DshLog
---@field status "pending"|"repaired"|"unchanged"|"failed"
---@field message? string why it failed, or was passed over
---@field backup? string

---@alias RepairCounts { pending: integer, repaired: integer, unchanged: integer, failed: integer }

---@class RepairReport
---@field results RepairResult[]
---@field counts RepairCounts
---@field store string the folder of DSH's logs
---@field backups string the folder of their copies

local repair = {}

---A folder that cannot be listed would otherwise pass for one without spoilt logs.
---@return RepairResult[]
local function unreadable_folders()
  local results = {}
  ---@param folder string
  ---@param depth integer
  local function visit(folder, depth)
    if fs.kind(folder) == "directory" and not fs.access(folder, "RX") then
      table.insert(results, {
        log = { path = folder },
        status = "failed",
        message = "you have no permission to read it",
        spoilt = 0,
        foreign = {},
      })
    elseif depth > 0 then
      for _, inner in ipairs(fs.paths_in(folder)) do
        visit(inner, depth - 1)
      end
    end
  end
  visit(store.root(), 2)
  return results
end

---A repair would leave a copy of the log in the state folder.
---@param results RepairResult[] are amended
local function pass_over_private(results)
  local ids = {}
  local reasons = private.among(tables.filter_map(results, function(result)
    if result.status ~= "pending" then
      return nil
    end
    local is_known, header = failure.try(logs.header, result.log)
    header = is_known and header or { id = result.log.session }
    ids[result] = header.id
    return header
  end))
  for result, id in pairs(ids) do
    if reasons[id] then
      result.status, result.message = "unchanged", reasons[id] .. ", and a repair keeps a copy"
    end
  end
end

---Says what each stored log needs, and writes nothing.
---@param plan_of? fun(log: DshLog): LogPlan in place of `plan.of`
---@return RepairResult[]
function repair.survey(plan_of)
  local results, seen = unreadable_folders(), {}
  for _, log in ipairs(store.stored()) do
    local real_path = fs.realpath(log.path) or log.path
    if not seen[real_path] then
      seen[real_path] = true
      local result = { log = log, status = "failed", spoilt = 0, foreign = {} }
      local readable, found = failure.try(plan_of or plan.of, log)
      if readable then
        result.spoilt, result.foreign = found.spoilt, found.foreign
        result.status = found.spoilt > 0 and "pending" or "unchanged"
      else
        result.message = found.message
      end
      table.insert(results, result)
    end
  end
  if private.list()[1] then -- or `doctor` would open each spoilt log every time
    pass_over_private(results)
  end
  return results
end

---Mends the pending logs, each by itself, and amends their results.
---@param results RepairResult[]
---@param on_progress fun(log: DshLog)
local function apply(results, on_progress)
  running.refuse_if_any()
  local _ <close> = backups.take()
  for _, result in ipairs(results) do
    mend.remove_drafts(result.log)
    if result.status == "pending" then
      on_progress(result.log)
      local mended, outcome = failure.try(mend.run, result.log)
      if mended then
        result.status, result.backup = "repaired", outcome
      else
        result.status, result.message = "failed", outcome.message
      end
    end
  end
end

---@param results RepairResult[]
---@return RepairCounts
function repair.count(results)
  local counts = { pending = 0, repaired = 0, unchanged = 0, failed = 0 }
  for _, result in ipairs(results) do
    counts[result.status] = counts[result.status] + 1
  end
  return counts
end

---Throws while DSH is running.
---@param consent fun(report: RepairReport): boolean asked once, if there is any log at all
---@param on_progress fun(log: DshLog)
---@return RepairReport
function repair.run(consent, on_progress)
  running.refuse_if_any()
  local results = repair.survey()
  local report = {
    results = results,
    counts = repair.count(results),
    store = store.root(),
    backups = backups.folder(),
  }
  if #results > 0 and consent(report) then
    apply(results, on_progress)
    report.counts = repair.count(results)
  end
  return report
end

return repair
