local flag = require("operation.catalog").flag
local tables = require("base.tables")
local text = require("base.text")

local UNASKED = "Nothing was changed: there is no terminal to ask on. Add --yes to repair them."
local FOREIGN_KIND =
  "warning: the source kind %s is another plugin's and stays; it will block DSH's migration of this log"

---@param plan RepairReport
---@return string
local function describe_plan(plan)
  local lines = {
    "DSH 0.1.5 and later cannot open these logs, for the sources of messages that Watchkeep wrote:",
  }
  for _, result in ipairs(plan.results) do
    if result.status == "pending" then
      table.insert(lines, ("  %s: %s"):format(result.log.path, text.count(result.spoilt, "source")))
    end
  end
  local promise = "Only those sources will change. Each log is first copied to " .. plan.backups
  return table.concat(lines, "\n") .. "\n" .. promise
end

---@param result RepairResult
---@return table? listed none if there is nothing to say of it
local function as_data(result)
  if result.status == "unchanged" and #result.foreign == 0 and not result.message then
    return nil
  end
  return {
    path = result.log.path,
    status = result.status,
    sources = result.spoilt,
    foreignKinds = result.foreign,
    backup = result.backup,
    message = result.message,
  }
end

---@param arguments { yes: boolean? }
---@param call Call
---@return Outcome
local function run(arguments, call)
  local progress = call.progress or function() end
  local report = require("compat.repair").run(function(plan)
    if plan.counts.pending > 0 and call.show then
      call.show(describe_plan(plan) .. "\n\n")
    end
    if arguments.yes or plan.counts.pending == 0 or not call.confirm then
      return arguments.yes == true
    end
    return call.confirm("Repair them?")
  end, function(log)
    progress("Repairing " .. log.session)
  end)
  local data = tables.merge(report.counts, { results = tables.filter_map(report.results, as_data) })
  progress("")
  if data.pending > 0 and not call.confirm then
    data.error = UNASKED
  end
  local folders = { store = report.store, backups = report.backups }
  return { data = data, extra = folders, failed = data.pending + data.failed > 0 }
end

---@param results table[] as `as_data` gives them
---@return string[]
local function complaints_of(results)
  local lines = {}
  for _, result in ipairs(results) do
    local prefix = ("watchkeep: %s: "):format(result.path)
    if result.message then
      table.insert(lines, prefix .. "left as it is: " .. result.message)
    end
    for _, kind in ipairs(result.foreignKinds) do
      table.insert(lines, prefix .. FOREIGN_KIND:format(text.quote(text.ellipsize(kind, 60))))
    end
  end
  return lines
end

---@type Operation
return {
  summary = "Mend the DSH logs that release 1.0.0 left unable to migrate",
  details = "Covers every project in $DSH_HOME (default ~/.dsh). Stop DSH first. "
    .. "Shows its plan, asks, and keeps a copy of each log.",
  parameters = { flag("yes", "Do not ask") },
  callers = "person",
  work = "blocking",
  json = { repaired = 0, unchanged = 0, failed = 0, pending = 0, results = {} },
  run = run,
  describe = function(data, _, folders)
    local tally = "%d repaired, %d unchanged, %d failed"
    local said = tally:format(data.repaired, data.unchanged, data.failed)
    if data.pending > 0 then
      said = data.error or "Nothing was changed."
    elseif data.repaired > 0 then
      said = ("%s\nThe logs as they were are kept in %s"):format(said, folders.backups)
    elseif data.failed == 0 then
      said = ("%s\nNothing to repair in %s"):format(said, folders.store)
    end
    return said, complaints_of(data.results)
  end,
}
