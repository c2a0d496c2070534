local errors = require("project.errors")
local file = require("handoff.file")
local machine = require("handoff.machine")
local redact = require("redact")

---@type Operation
return {
  summary = "Hand this work to a fresh session",
  callers = "person",
  needs_session = true,
  terminal = false,
  slash = { "handoff", aliases = { "handoff now", "handoff force" } },
  run = function(_, call)
    local result = machine.request(call.session)
    return { data = result, failed = result.outcome ~= "done" and result.outcome ~= "queued" }
  end,
  describe = function(result, call)
    if result.outcome == "queued" then
      return "A turn is running. The handoff follows when it ends, unless you press Stop."
    elseif result.outcome == "failed" then
      local said = "The handoff failed: %s. This session is unchanged; see %s"
      return said:format(result.reason, errors.path(call.project))
    elseif result.outcome ~= "done" then
      return "No handoff: " .. result.reason
    end
    return ("Handed off to %s\nSummary: %s"):format(result.child, file.path(call.project))
      .. redact.caveat(call.project)
  end,
}
