local clock = require("base.clock")
local file = require("handoff.file")
local fs = require("base.fs")
local status = require("handoff.status")

---@type Health
return {
  title = "Handoff",
  order = 50,
  status = function(project)
    local settings, path = project.settings, file.path(project)
    local written = file.check(project) and fs.modified_at(path)
    local data = {
      enabled = settings.handoffEnabled,
      path = path,
      written = written and clock.iso(written),
    }
    local lines = {
      data.enabled and ("Automatic (%s)"):format(status.mode(settings))
        or "Only by /handoff (handoffEnabled is off)",
      data.written and ("Latest: %s, in %s"):format(data.written, path),
    }
    data.findings = file.findings(project)
    for _, finding in ipairs(data.findings) do
      table.insert(lines, finding.problem .. ". " .. finding.remedy)
    end
    return data, lines
  end,
  doctor = file.findings,
}
