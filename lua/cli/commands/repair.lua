local backups = require("compat.repair.backups")
local generations = require("hosts.dsh.generations")
local hosts = require("compat.repair.hosts")
local repair = require("compat.repair")
local tables = require("base.tables")
local terminal = require("operation.terminal")
local text = require("base.text")

---@param results RepairResult[]
---@return string
local function describe_plan(results)
  local lines = {
    "DSH 0.1.5 and later cannot open these logs, for the sources of messages that Watchkeep wrote:",
  }
  for _, result in ipairs(results) do
    if result.status == "pending" then
      table.insert(lines, ("  %s: %s"):format(result.log.path, text.count(result.spoilt, "source")))
    end
  end
  table.insert(
    lines,
    "Only those sources will change. Each log is first copied to " .. backups.folder()
  )
  return table.concat(lines, "\n")
end

---@param results RepairResult[]
local function complain(results)
  ---@param result RepairResult
  ---@param message string
  local function say(result, message)
    io.stderr:write(text.printable(("watchkeep: %s: %s\n"):format(result.log.path, message)))
  end
  for _, result in ipairs(results) do
    if result.message then
      say(result, "left as it is: " .. result.message)
    end
    for _, kind in ipairs(result.foreign) do
      local warning =
        "warning: the source kind %s is another plugin's and stays; it will block DSH's migration of this log"
      say(result, warning:format(text.quote(text.ellipsize(kind, 60))))
    end
  end
end

---@param result RepairResult
---@return table?
local function to_json(result)
  if result.status == "unchanged" and #result.foreign == 0 then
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

---@param results RepairResult[]
---@param unasked boolean there was no way to ask for consent
---@return Outcome
local function conclude(results, unasked)
  complain(results)
  local counts = repair.count(results)
  local data = tables.merge(counts, { results = tables.map(results, to_json) })
  local summary = ("%d repaired, %d unchanged, %d failed"):format(
    counts.repaired,
    counts.unchanged,
    counts.failed
  )
  if unasked then
    data.error = "Nothing was changed: there is no terminal to ask on. Add --yes to repair them."
    summary = data.error
  elseif counts.pending > 0 then
    summary = "Nothing was changed."
  elseif counts.repaired > 0 then
    summary = ("%s\nThe logs as they were are kept in %s"):format(summary, backups.folder())
  elseif counts.failed == 0 then
    summary = ("%s\nNothing to repair in %s"):format(summary, generations.root())
  end
  return { data = data, text = summary, failed = counts.pending + counts.failed > 0 }
end

---@param log StoredLog
local function show_progress(log)
  terminal.show_progress("Repairing " .. log.session)
end

---@param call Call
---@return Outcome
local function run(call)
  hosts.refuse_if_running()
  local results = repair.survey()
  local agreed, unasked = call.options.yes == true, false
  if repair.count(results).pending > 0 then
    if not call.options.json then
      io.stdout:write(text.printable(describe_plan(results)), "\n\n"):flush()
    end
    if not agreed then
      unasked = call.options.json == true or not terminal.can_ask()
      agreed = not unasked and terminal.confirm("Repair them?")
    end
  end
  if agreed and #results > 0 then
    repair.apply(results, show_progress)
    terminal.show_progress("")
  end
  return conclude(results, unasked)
end

---@type Command
return {
  summary = "Mend the DSH logs that release 1.0.0 left unable to migrate",
  details = "Covers every project in $DSH_HOME (default ~/.dsh). Stop DSH first. "
    .. "Shows its plan, asks, and keeps a copy of each log.",
  options = { { name = "yes", help = "Do not ask" } },
  json = { repaired = 0, unchanged = 0, failed = 0, pending = 0, results = {} },
  run = run,
}
