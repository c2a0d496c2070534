-- Saves what a session knows, and gives it back when the session is resumed.
local Pending = require("workspace.pending")
local Slots = require("base.slots")
local async = require("base.async")
local failure = require("base.failure")
local fs = require("base.fs")
local job = require("base.job")
local json = require("base.json")
local log = require("base.log")
local saved = require("workspace.saved")
local upkeep = require("workspace.guard.upkeep")

local resume = {}

---@type table<string, { tracker: Tracker }> on its way to the disk, by path
local unwritten = {}

-- A project's saves are written one at a time and in order, and do not wait for another's.
local writes = Slots.new(4, 1)

---The changes to unread files that are still to be told are not saved, so a reminder stands for them.
---@param tracker Tracker
---@return Reminder?
local function reminder_due(tracker)
  if tracker.reminder then
    return tracker.reminder.kind
  end
  for name, event in pairs(tracker.pending.events) do
    if not tracker:follows(name) and Pending.is_news(name, event) then
      return "resumed"
    end
  end
  return nil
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
    reminder = reminder_due(tracker),
    advised = tracker.advised,
    guard = has_new_edits and tracker.others:to_save(tracker.reads.named) or nil,
  }
end

---A session whose host never closed it needs a reminder only if it has missed something, which git can tell.
---@param session Session
---@param tracker Tracker
---@return Reminder?
function resume.restore(session, tracker)
  local path = saved.path(session)
  local saved_at = not unwritten[path] and fs.modified_at(path)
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
  local is_silent = session.is_taken_over and saved_at and tracker.head and not past.reminder
  if saved_at then
    local others, project = tracker.others, session:project()
    local resumed_at = others.since
    others.loaded = async.spawn(function()
      local has_missed = upkeep.take_up_absence(tracker, project, saved_at // 1, resumed_at)
      if has_missed and is_silent then
        tracker.reminder = tracker.reminder or { kind = "resumed" }
      end
    end)
    others.since = saved_at
  end
  tracker.head, tracker.advised = past.head or tracker.head, past.advised
  if is_silent then
    return nil
  end
  return past.reminder or "resumed"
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
function resume.save(session, tracker)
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

return resume
