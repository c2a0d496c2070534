-- What a session knows of a read file once it has changed that file itself.
local edits = require("workspace.edits")
local snapshot = require("workspace.snapshot")

local baselines = {}

---Whether the session has seen a file in this state, or made it from what it had seen.
---@param tracker Tracker
---@param file ReadFile
---@param state Snapshot
---@return boolean
function baselines.has_seen(tracker, file, state)
  local seen = file.seen or file.known
  return seen ~= nil and snapshot.same(seen, state) or tracker:made_alone(file.path, state.version)
end

---@param baseline Snapshot?
---@param before Snapshot
---@param after Snapshot
---@return Snapshot? baseline with the session's edit, so that a diff against it shows only others'
local function carried(baseline, before, after)
  if baseline and snapshot.same(baseline, before) then
    return after
  end
  local content = baseline
    and baseline.content
    and before.content
    and after.content
    and edits.carry_back(baseline.content, before.content, after.content)
  return content and { version = "", content = content } or baseline
end

---Whether what others did between `seen` and `before` is whole in `after`.
---@param seen Snapshot?
---@param before Snapshot
---@param after Snapshot
---@return boolean? nil if the contents do not tell
function baselines.keeps(seen, before, after)
  local old = snapshot.text(seen)
  if before.version and not after.version then
    return false
  elseif old and before.content and after.content then
    return edits.survives(old, before.content, after.content)
  end
  return nil
end

---@param file ReadFile
---@param change { before: Snapshot, state: Snapshot } the session's own
---@param replaces boolean nothing need be left of `before`
---@param was_seen boolean `before` was
---@return Snapshot? known
---@return Snapshot? seen absent unless something of others' is still unseen
function baselines.after_own(file, change, replaces, was_seen)
  local before, after, seen = change.before, change.state, file.seen or file.known
  if was_seen or replaces and not baselines.keeps(seen, before, after) then
    return after, nil
  end
  return carried(file.known, before, after), carried(seen, before, after) or snapshot.NOTHING
end

return baselines
