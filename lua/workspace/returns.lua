-- A deleted file has no version, so one deletion looks like another. If a file came back with no
-- session looking, the record would put its next deletion down to whoever made the last.
local record = require("workspace.record")
local snapshot = require("workspace.snapshot")

local returns = {}

---@param tracker Tracker
---@param before Snapshot? absent for a file that is not read
---@return number epoch_ms at or after which a file that is now gone was still there
function returns.present_at(tracker, before)
  if not before then
    return tracker.others.since
  end
  return before.version and snapshot.changed_at(before.version) or 0
end

---Call it before the record is asked who made these changes.
---@param tracker Tracker
---@param transitions Transition[]
function returns.enter(tracker, transitions)
  local times = {}
  for _, change in ipairs(transitions) do
    if change.action == "deleted" then
      times[change.path] = returns.present_at(tracker, change.before)
    end
  end
  record.add_returns(tracker.session.root, times)
end

return returns
