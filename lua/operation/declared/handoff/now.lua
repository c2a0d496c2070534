local errors = require("project.errors")
local file = require("handoff.file")
local focus = require("handoff.focus")
local machine = require("handoff.machine")
local private = require("place.private")
local redact = require("redact")

---@type Operation
return {
  summary = "Hand this work to a fresh session",
  parameters = { { name = "focus", type = "string?", help = "What that session is to work on" } },
  callers = "person",
  needs_session = true,
  terminal = false,
  slash = { "handoff", "handoff focus <text>", aliases = { "handoff now", "handoff force" } },
  run = function(arguments, call)
    local result = machine.request(call.session, focus.check(call.project, arguments.focus))
    return { data = result, failed = result.outcome ~= "done" and result.outcome ~= "queued" }
  end,
  describe = function(result, call)
    if result.outcome == "queued" and result.reason then
      return "A goal is running. The handoff follows when it stops; /goal pause stops it."
    elseif result.outcome == "queued" then
      return "A turn is running. The handoff follows when it ends, unless you press Stop."
    elseif result.outcome == "failed" then
      local said = "The handoff failed: %s. This session is unchanged; see %s"
      return said:format(result.reason, errors.path(call.project))
    elseif result.outcome ~= "done" then
      return "No handoff: " .. result.reason
    elseif private.is_private(call.session.id) then
      return ("Handed off to %s, which is private too"):format(result.child)
        .. redact.caveat(call.project)
    end
    return ("Handed off to %s\nSummary: %s"):format(result.child, file.path(call.project))
      .. redact.caveat(call.project)
  end,
}
