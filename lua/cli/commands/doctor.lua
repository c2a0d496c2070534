local report = require("operation.report")
local tables = require("base.tables")

---@type Command
return {
  summary = "Find what is wrong and say how to mend it",
  details = "Exits with 1 if there is a problem. Notes alone do not count.",
  json = { ok = false, findings = {} },
  run = function(call)
    local findings, ok = report.findings(call.project), true
    local blocks = tables.map(findings, function(finding)
      ok = ok and finding.advice == true
      return ("%s: %s\n  %s"):format(
        finding.advice and "Note" or "Problem",
        finding.problem,
        finding.remedy
      )
    end)
    blocks[#blocks + 1] = ok and ("No problems found in %s."):format(call.project.root) or nil
    return {
      data = { ok = ok, findings = findings },
      text = table.concat(blocks, "\n\n"),
      failed = not ok,
    }
  end,
}
