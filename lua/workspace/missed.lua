-- Read files are checked directly, so they show when the watcher's events leave changes out.
local missed = {}

---@param watcher Watcher
---@param changes table<string, Change>
---@return table<string, integer> versions by name
local function unnoticed(watcher, changes)
  local versions = {}
  for name in pairs(changes) do
    versions[name] = watcher:unnoticed(name)
  end
  return versions
end

---Has the tree scanned if one of these read files changed with no event. One file may be special,
---such as one that is mapped or mounted on its own; if it happens to another too, polling takes over.
---@async
---@param tracker Tracker
---@param changes table<string, Change> by name
---@param deadline number monotonic
---@return boolean waited
function missed.make_up(tracker, changes, deadline)
  local tree = tracker.tree
  local watcher = tree.watcher
  local before = watcher and unnoticed(watcher, changes)
  if not (watcher and before and next(before)) then
    return false
  end
  -- The write may have come just after the last barrier.
  if not tree:sync(deadline) or tree.watcher ~= watcher then
    return true
  end
  for name, version in pairs(before) do
    if watcher:unnoticed(name) == version then
      tree.first_missed = tree.first_missed or name
      watcher:doubt_events(name ~= tree.first_missed)
      break
    end
  end
  tracker:catch_up(deadline)
  return true
end

return missed
