local attempt = require("handoff.attempt")
local clock = require("base.clock")
local fs = require("base.fs")
local status = require("handoff.status")
local store = require("project.store")

---@type Health
return {
  title = "Handoff",
  order = 50,
  status = function(project)
    local settings, path = project.settings, attempt.document_path(project)
    local written = store.check(project, path) and fs.modified_at(path)
    local data = {
      enabled = settings.handoffEnabled,
      path = path,
      written = written and clock.iso(written),
    }
    return data,
      {
        data.enabled and ("Automatic (%s)"):format(status.mode(settings))
          or "Only by /handoff (handoffEnabled is off)",
        data.written and ("Latest: %s, in %s"):format(data.written, path),
      }
  end,
}
