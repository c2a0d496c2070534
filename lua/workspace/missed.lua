-- Read files are checked directly, so they show when the watcher's events leave changes out.
local async = require("base.async")
local clock = require("base.clock")

local missed = {}

-- A stat shows a write as soon as it begins, but its event comes when it has ended.
local WRITE_GRACE_MS = 20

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

---Takes in the events that were on their way, and drops the files that are explained or still changing.
---@async
---@param tree Tree
---@param versions table<string, integer> by name
---@param deadline number monotonic
---@return string? name of one that is left; nil too if there is no telling
local function sift(tree, versions, deadline)
  local watcher = tree.watcher
  if not (watcher and tree:sync(deadline)) or tree.watcher ~= watcher then
    return nil
  end
  for name, version in pairs(versions) do
    if watcher:unnoticed(name) ~= version then
      versions[name] = nil
    end
  end
  return (next(versions))
end

---Has the tree scanned if one of these read files changed with no event. One file may be special,
---such as one that is mapped or mounted on its own; if it happens to another too, polling may take over.
---@async
---@param tracker Tracker
---@param changes table<string, Change> by name
---@param deadline number monotonic
---@return boolean waited
function missed.make_up(tracker, changes, deadline)
  local tree = tracker.tree
  local versions = tree.watcher and unnoticed(tree.watcher, changes) or {}
  if not next(versions) then
    return false
  end
  local name = sift(tree, versions, deadline)
  if name and clock.monotonic() + WRITE_GRACE_MS < deadline then
    async.sleep(WRITE_GRACE_MS)
    name = sift(tree, versions, deadline)
  end
  if name then
    local count = 0
    for _ in pairs(versions) do
      count = count + 1
    end
    tree.first_missed = tree.first_missed or name
    assert(tree.watcher):doubt_events(count, name ~= tree.first_missed)
  end
  tracker:catch_up(deadline)
  return true
end

return missed
