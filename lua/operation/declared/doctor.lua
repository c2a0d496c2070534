local catalog = require("operation.catalog")
local failure = require("base.failure")
local report = require("operation.report")
local tables = require("base.tables")

---@param call Call
---@return SelfTest
local function self_test(call)
  failure.check(call.by_person, "Only a person can run `doctor --self-test`, in a terminal.")
  return require("base.async").block_on(require("operation.self_test"), call.progress)
end

---@param data SelfTest
---@return string
local function describe_checks(data)
  local on = data.system
  local heading = "Watchkeep %s on %s %s (%s)"
  local lines = { heading:format(data.version, on.name, on.release, on.architecture) }
  for _, check in ipairs(data.checks) do
    table.insert(
      lines,
      ("  %-9s%s"):format(check.area, check.ok and "ok: " .. check.detail or "FAILED")
    )
  end
  return table.concat(lines, "\n")
end

---@type Operation
return {
  summary = "Find what is wrong and say how to mend it",
  details = "Exits with 1 if there is a problem. Notes alone do not count.",
  parameters = {
    catalog.flag("self_test", "Instead, try Watchkeep on this system, in a temporary folder"),
  },
  callers = "anyone",
  work = "blocking",
  json = { ok = false, findings = {} },
  run = function(given, call)
    local data = given.self_test and self_test(call) or { findings = report.findings(call.project) }
    local ok = true
    for _, finding in ipairs(data.findings) do
      ok = ok and finding.advice == true
    end
    return { data = tables.merge(data, { ok = ok }), failed = not ok }
  end,
  describe = function(data, call)
    local blocks = tables.filter_map(data.findings, function(finding)
      local kind = finding.advice and "Note" or "Problem"
      return ("%s: %s\n  %s"):format(kind, finding.problem, finding.remedy)
    end)
    if data.checks then
      table.insert(blocks, 1, describe_checks(data))
    end
    if data.ok then
      local where = data.checks and "on this system" or "in " .. call.project.root
      table.insert(blocks, ("No problems found %s."):format(where))
    end
    return table.concat(blocks, "\n\n")
  end,
}
