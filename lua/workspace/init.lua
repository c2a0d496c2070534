-- The trackers of the host's sessions: how each begins, is saved and ends.
local Tracker = require("workspace.tracker")
local async = require("base.async")
local check = require("workspace.check")
local failure = require("base.failure")
local job = require("base.job")
local json = require("base.json")
local log = require("base.log")
local saved = require("workspace.saved")
local sessions = require("session")
local tables = require("base.tables")

local workspace = {}

---@type table<Session, Tracker>
local trackers = {}

---@type table<Tracker, string> what was last saved of each
local saved_as = setmetatable({}, { __mode = "k" })

---@type table<string, SavedSession> on its way to the disk, by path
local unwritten = {}
local one_write_at_a_time = async.queue()

---Leaves the coverage where `status` and `doctor` find it.
---@param root string a project's
function workspace.publish_coverage(root)
  ---@type table<Client, table<string, Tree>>
  local trees_of = {}
  for _, session in ipairs(sessions.list(root)) do
    local trees, tracker = trees_of[session.client] or {}, trackers[session]
    trees_of[session.client] = trees
    if tracker then
      trees[tracker.tree.root] = tracker.tree
    end
  end
  for client, trees in pairs(trees_of) do
    local watched = tables.map(tables.sorted_keys(trees), function(tree_root)
      return tables.merge(trees[tree_root]:coverage(), { root = tree_root })
    end)
    client.presence:publish(root, "workspace", watched)
  end
end

---@param tracker Tracker
---@param path string
---@return Reminder
local function restore(tracker, path)
  local past = unwritten[path] or saved.read(path)
  for _, file in ipairs(past and past.files or {}) do
    tracker.reads:add(file)
  end
  tracker.head = past and past.head or tracker.head
  return past and (past.reminder or "resumed") or "unsaved"
end

---@param session Session
---@param running boolean it has worked unwatched until now
---@return Tracker
function workspace.watch(session, running)
  local project = session:project()
  local tracker = Tracker.open(session.id, session.cwd, project, session.client.connection)
  trackers[session], tracker.session = tracker, session
  if running or session.resume then
    local kind = restore(tracker, saved.path(project, session.id))
    tracker.reminder = { kind = running and "activated" or kind }
  end
  workspace.publish_coverage(session.root)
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
---@param tracker Tracker
---@return boolean saved
function workspace.save(session, tracker)
  local path = saved.path(session:project(), session.id) -- first, since it may wait
  local reminder = tracker.reminder and tracker.reminder.kind
  local record = { head = tracker.head, reminder = reminder }
  local edition = tracker.reads.edition .. json.encode(record)
  if saved_as[tracker] == edition then
    return true
  end
  local files = {}
  for _, file in pairs(tracker.reads.files) do
    files[#files + 1] = tables.merge(file)
  end
  table.sort(files, function(a, b)
    return a.order < b.order
  end)
  record.files = files
  unwritten[path] = record
  local ok, problem =
    failure.try(one_write_at_a_time, job.run, "workspace.saved", "write", path, record)
  if unwritten[path] == record then
    unwritten[path] = nil
  end
  if not ok then
    log.rarely("read-files", 600000, "cannot save the session's read files: %s", problem)
  end
  saved_as[tracker] = ok and edition or nil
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
  if tracker.coverage ~= before then
    workspace.publish_coverage(session.root)
  end
  return result
end

---@param session Session
function workspace.begin_turn(session)
  workspace.tracker(session):set_turn(true)
end

---@async
---@param session Session
---@return { saved: boolean }
function workspace.end_turn(session)
  local tracker = workspace.tracker(session)
  tracker:set_turn(false)
  workspace.publish_coverage(session.root)
  return { saved = workspace.save(session, tracker) }
end

---Marks the start or the end of a foreground command.
---@async
---@param session Session
---@param starting boolean
---@param call? string its id, if the host gives one
function workspace.mark_shell(session, starting, call)
  local tracker = workspace.tracker(session)
  tracker.shell:mark(tracker, starting, call, session:project().settings)
end

---@param session Session
function workspace.remind_of_compaction(session)
  workspace.tracker(session).reminder = { kind = "compacted" }
end

---@async
---@param session Session
function workspace.unwatch(session)
  local tracker = trackers[session]
  if tracker then
    trackers[session] = nil
    tracker:close()
    workspace.publish_coverage(session.root)
    workspace.save(session, tracker)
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
  local after = Tracker.open(session.id, session.cwd, session:project(), session.client.connection)
  trackers[session], after.session = after, session
  after:inherit(before)
  after:set_turn(before.listings ~= nil)
  after.reminder = before.reminder
  before:close()
  after.watched:wait()
  workspace.publish_coverage(session.root)
end

---Lets each of a client's `session/open` that waits for a crawl answer now.
---@param client Client
function workspace.stop_waiting(client)
  for session, tracker in pairs(tables.merge(trackers)) do
    if session.client == client then
      tracker.watched:settle(true)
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
    async.spawn(workspace.save, child, to)
  end
end

return workspace
