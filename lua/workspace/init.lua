-- The trackers of the host's sessions: how each begins, is saved and ends.
local Tracker = require("workspace.tracker")
local Turn = require("workspace.turn")
local async = require("base.async")
local check = require("workspace.check")
local filepath = require("base.filepath")
local log = require("base.log")
local resume = require("workspace.resume")
local tables = require("base.tables")
local uv = require("luv")

local workspace = {}

local SAVE_AFTER_MS = 50 -- in mid-turn: by then the host is waiting for the model

---@type table<Session, Tracker>
local trackers = {}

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

---@param session Session
---@param running boolean it has worked unwatched until now
---@return Tracker
function workspace.watch(session, running)
  local tracker = open_tracker(session)
  if running or session.resume then
    local restored = resume.restore(session, tracker)
    local kind = running and "activated" or restored
    tracker.reminder = kind and { kind = kind } or tracker.reminder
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
  -- Hooks cannot tell a restarted engine what they told this one.
  if (tracker.must_save or session.client.uses_hooks) and tracker.turn.running then
    tracker.must_save = nil
    async.after(SAVE_AFTER_MS, function()
      if not tracker.closed then
        async.spawn(resume.save, session, tracker)
      end
    end)
  end
  return result
end

---@async
---@param session Session
function workspace.begin_turn(session)
  local tracker = workspace.tracker(session)
  local never_ended = tracker.turn.running
  tracker.turn = Turn.new(true)
  if never_ended then
    tracker.calls:end_turn()
  end
end

---@async
---@param session Session
---@return { saved: boolean }
function workspace.end_turn(session)
  local tracker = workspace.tracker(session)
  tracker.turn = Turn.new(false)
  tracker.calls:end_turn()
  tracker.reads.suspects:end_turn()
  workspace.publish_coverage(session)
  return { saved = resume.save(session, tracker) }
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
    resume.save(session, tracker)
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
  after.turn = Turn.new(before.turn.running)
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
    async.spawn(resume.save, child, to)
  end
end

return workspace
