local configure = require("handoff.configure")
local errors = require("project.errors")
local failure = require("base.failure")
local file = require("handoff.file")
local machine = require("handoff.machine")
local redact = require("redact")
local status = require("handoff.status")
local tables = require("base.tables")
local text = require("base.text")

local AT_ONCE = tables.set({ "", "now", "force" })

---@async
---@param session Session
---@return string
local function hand_off(session)
  local result, project = machine.request(session), session:project()
  if result.outcome == "queued" then
    return "A turn is running. The handoff follows when it ends, unless you press Stop."
  elseif result.outcome == "failed" then
    failure.raise(
      "The handoff failed: %s. This session is unchanged; see %s",
      result.reason,
      errors.path(project)
    )
  elseif result.outcome ~= "done" then
    failure.raise("No handoff: %s", result.reason)
  end
  return ("Handed off to %s\nSummary: %s"):format(result.child, file.path(project))
    .. redact.caveat(project)
end

---@type table<string, SlashCommand>
return {
  ---@async
  handoff = function(session, typed)
    local input = text.collapse((typed:gsub("\u{3000}", " "))):lower()
    if AT_ONCE[input] then
      return hand_off(session)
    elseif input == "status" then
      return status.describe(session)
    end
    return configure.run(session, input)
  end,
}
