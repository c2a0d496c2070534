local report = require("operation.report")
local tables = require("base.tables")

---@type Operation
return {
  summary = "Find what is wrong and say how to mend it",
  details = "Exits with 1 if there is a problem. Notes alone do not count.",
  callers = "anyone",
  work = "blocking",
  json = { ok = false, findings = {} },
  run = function(_, call)
    local findings, ok = report.findings(call.project), true
    for _, finding in ipairs(findings) do
      ok = ok and finding.advice == true
    end
    return { data = { ok = ok, findings = findings }, failed = not ok }
  end,
  describe = function(data, call)
    local blocks = tables.filter_map(data.findings, function(finding)
      local kind = finding.advice and "Note" or "Problem"
      return ("%s: %s\n  %s"):format(kind, finding.problem, finding.remedy)
    end)
    if data.ok then
      table.insert(blocks, ("No problems found in %s."):format(call.project.root))
    end
    return table.concat(blocks, "\n\n")
  end,
}
