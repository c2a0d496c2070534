-- The trackers of the host's sessions: how each begins, is saved and ends.
local Slots = require("base.slots")
local Tracker = require("workspace.tracker")
local async = require("base.async")
local check = require("workspace.check")
local failure = require("base.failure")
local filepath = require("base.filepath")
local job = require("base.job")
local json = require("base.json")
local log = require("base.log")
local saved = require("workspace.saved")
local tables = require("base.tables")
local uv = require("luv")

local workspace = {}

---@type table<Session, Tracker>
local trackers = {}

---@type table<string, { tracker: Tracker }> on its way to the disk, by path
local unwritten = {}

-- A project's saves are written one at a time and in order, and do not wait for another's.
local writes = Slots.new(4, 1)

---A shared mount is no failure, and would be one more line in errors.log at every start.
---@param session Session
---@param tree Tree
---@param reason string?
local function log_polling(session, tree, reason)
  if not reason or tree.logged[reason] then
    return
  end
  tree.logged[reason] = true
  if reason == "shared_mount" then
    log.warn("polling the network or shared mount at or under %s", tree.root)
  elseif reason == "no_events" then
    local detail = "file events are missing or cannot be confirmed; polling " .. tree.root
    require("project.errors").record(session:project(), "workspace", detail)
  end
end

---Leaves the coverage of its client's sessions in its project where `status` and `doctor` find it.
---@param session Session
function workspace.publish_coverage(session)
  local trees = {}
  for _, other in pairs(session.client.sessions) do
    if other.root == session.root and trackers[other] then
      trees[trackers[other].tree.root] = trackers[other].tree
    end
  end
  local watched = tables.filter_map(tables.sorted_keys(trees), function(root)
    local coverage = trees[root]:coverage()
    log_polling(session, trees[root], coverage.scan_reason)
    return tables.merge(coverage, { root = root, tick = uv.hrtime() // 1000 })
  end)
  session.client.presence:publish(session.root, "workspace", watched)
end

---@param session Session
---@return Tracker
local function open_tracker(session)
  trackers[session] = Tracker.open(filepath.native(session.cwd), session:project(), session)
  return trackers[session]
end

---@param tracker Tracker
---@param whole boolean
---@return SavedSession
local function to_save(tracker, whole)
  local files, forgotten = tracker.reads:to_save(whole)
  local has_new_edits = whole or assert(tracker.saved).others ~= tracker.others.edition
  return {
    files = files,
    forgotten = not whole and forgotten or nil,
    head = tracker.head,
    reminder = tracker.reminder and tracker.reminder.kind,
    advised = tracker.advised,
    guard = has_new_edits and tracker.others:to_save(tracker.reads.named) or nil,
  }
end

---@param session Session
---@param tracker Tracker
---@return Reminder
local function restore(session, tracker)
  local path = saved.path(session)
  local past = unwritten[path] and to_save(unwritten[path].tracker, true) or saved.read(path)
  if not past then
    return "unsaved"
  end
  for _, file in ipairs(past.files) do
    tracker.reads:add(file)
  end
  for name, edit in pairs(past.guard or {}) do
    tracker.others:set(name, edit)
  end
  tracker.head, tracker.advised = past.head or tracker.head, past.advised
  return past.reminder or "resumed"
end

---@param session Session
---@param running boolean it has worked unwatched until now
---@return Tracker
function workspace.watch(session, running)
  local tracker = open_tracker(session)
  if running or session.resume then
    local kind = restore(session, tracker)
    tracker.reminder = { kind = running and "activated" or kind }
  end
  workspace.publish_coverage(session)
  return tracker
end

---A session that was not being watched is from now on.
---@param session Session
---@return Tracker
function workspace.tracker(session)
  return trackers[session] or workspace.watch(session, true)
end

---Only what has changed is written, once the file is known to hold the rest.
---@async
---@param path string
---@param tracker Tracker
local function write(path, tracker)
  local before = tracker.saved
  local part = to_save(tracker, not before)
  local summary =
    json.encode({ head = part.head, reminder = part.reminder, advised = part.advised })
  local now = { summary = summary, others = tracker.others.edition }
  local is_same = before and before.summary == summary and before.others == now.others
  if is_same and not (part.files[1] or assert(part.forgotten)[1]) then
    return
  end
  tracker.saved = nil
  tracker.reads:mark_saved()
  if not job.run("workspace.saved", "write", path, part, not before) then
    job.run("workspace.saved", "write", path, to_save(tracker, true), true)
  end
  tracker.saved = now
end

---@async
---@param session Session
---@param tracker Tracker
---@return boolean saved
local function save(session, tracker)
  local path, queued = saved.path(session), { tracker = tracker }
  unwritten[path] = queued
  local ok, problem = failure.try(writes.run, writes, session.root, write, path, tracker)
  if unwritten[path] == queued then
    unwritten[path] = nil
  end
  if not ok then
    log.rarely("read-files", 600000, "cannot save the session's read files: %s", problem)
  end
  return ok
end

---@async
---@param session Session
---@param options CheckOptions
---@return CheckResult
function workspace.check(session, options)
  local tracker = workspace.tracker(session)
  local before = tracker.coverage
  local result = check(tracker, session:project(), options)
  if tracker.closed and trackers[session] then -- it has moved meanwhile, and is still to be told
    return workspace.check(session, options)
  elseif tracker.coverage ~= before then
    workspace.publish_coverage(session)
  end
  return result
end

---@async
---@param session Session
function workspace.begin_turn(session)
  local tracker = workspace.tracker(session)
  local never_ended = tracker.listings ~= nil
  tracker:set_turn(true)
  if never_ended then
    tracker.calls:end_turn()
  end
end

---@async
---@param session Session
---@return { saved: boolean }
function workspace.end_turn(session)
  local tracker = workspace.tracker(session)
  tracker:set_turn(false)
  tracker.calls:end_turn()
  tracker.reads.suspects:end_turn()
  workspace.publish_coverage(session)
  return { saved = save(session, tracker) }
end

---@param session Session
function workspace.remind_of_compaction(session)
  workspace.tracker(session):compacted()
end

---@async
---@param session Session
function workspace.unwatch(session)
  local tracker = trackers[session]
  if tracker then
    trackers[session] = nil
    tracker:close()
    workspace.publish_coverage(session)
    save(session, tracker)
  end
end

---Watches the folder that a session has moved to. What it has read is still checked.
---@async
---@param session Session
function workspace.follow(session)
  local before = trackers[session]
  if not before then
    return
  end
  local after = open_tracker(session)
  after:inherit(before)
  after:set_turn(before.listings ~= nil)
  after.reminder, after.advised = before.reminder, before.advised
  before:close()
  after.watched:wait()
  workspace.publish_coverage(session)
end

---Lets each of a client's `session/open` that waits for a crawl answer now.
---@param client Client
function workspace.stop_waiting(client)
  for _, session in pairs(tables.merge(client.sessions)) do
    if trackers[session] then
      trackers[session].watched:settle(true)
    end
  end
end

---Gives a new session the read files, pending changes and git position of the one it follows.
---@param parent Session
---@param child_id string
function workspace.inherit(parent, child_id)
  local child = parent.client.sessions[child_id]
  local from, to = trackers[parent], trackers[child]
  if from and to then
    to:inherit(from)
    -- The host never saw these reads, so it could not tell a restarted engine of them.
    async.spawn(save, child, to)
  end
end

return workspace
