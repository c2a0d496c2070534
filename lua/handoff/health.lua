local clock = require("base.clock")
local file = require("handoff.file")
local fs = require("base.fs")
local status = require("handoff.status")

---@type Health
return {
  title = "Handoff",
  order = 50,
  status = function(project)
    local path = file.path(project)
    local written = file.check(project) and fs.modified_at(path)
    return {
      enabled = project.settings.handoffEnabled,
      path = path,
      written = written and clock.iso(written),
      findings = file.findings(project),
    }
  end,
  describe = function(data, project)
    local automatic = ("Automatic (%s)"):format(status.mode(project.settings))
    local lines = { data.enabled and automatic or "Only by /handoff (handoffEnabled is off)" }
    if data.written then
      table.insert(lines, ("Latest: %s, in %s"):format(data.written, data.path))
    end
    for _, finding in ipairs(data.findings) do
      table.insert(lines, finding.problem .. ". " .. finding.remedy)
    end
    return lines
  end,
  doctor = file.findings,
}
