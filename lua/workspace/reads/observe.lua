-- Takes note of what a session's file tools read and write, and of what its commands read.
local authorship = require("workspace.authorship")
local baselines = require("workspace.reads.baselines")
local fs = require("base.fs")
local intent = require("workspace.calls.intent")
local record = require("workspace.record")
local snapshot = require("workspace.snapshot")
local tables = require("base.tables")

local observe = {}

local MAX_READS = 100 -- of the files that one command reads, so many are followed

---A read takes a file's changes as seen, so they are put down to others first.
---@param tracker Tracker
---@param path string
local function before_read(tracker, path)
  authorship.settle_known(tracker, path)
  local name, watcher = tracker.reads:name_of(path), tracker.tree.watcher
  if name == path or tracker:follows(name) or tracker.calls.commands[1] then
    return
  elseif watcher and watcher:unnoticed(name) and not tracker.calls.leftovers:has_made(path) then
    tracker.others:add(name, {}) -- its event is still on the way
  end
end

---@param tracker Tracker
---@param draft ReadFile that a file tool has just written
---@return boolean
local function existed(tracker, draft)
  local file, announced = tracker.reads.files[draft.path], tracker.calls:writing(draft.path)
  local before = file and (file.latest or file.known)
  if announced then
    return announced.versions[draft.path] ~= false
  elseif before then
    return before.version ~= false
  end
  tracker.tree:deliver(tracker.pending)
  local event = tracker.pending.events[draft.name]
  return not event or event.existed
end

---A file tool has written. An edit leaves what others had changed as unseen as it was.
---@param tracker Tracker
---@param draft ReadFile with what was written
local function note_write(tracker, draft)
  local state, file = draft.known, tracker.reads.files[draft.path]
  local call = tracker.calls:writing(draft.path)
  local stake = call and tables.by_key(call.stakes, "path")[draft.path]
  if not (state and tracker.writer) then
    return
  end
  local is_replaced = not stake or intent.replaces(assert(stake.effect))
  if stake and not is_replaced then
    if file then
      local change = { before = stake.state, state = state }
      tracker.reads:rework(draft, state, baselines.after_own(file, change, false, not stake.unseen))
    elseif stake.edit then
      draft.seen = snapshot.NOTHING
    end
  end
  tracker.others:rework(draft.name, is_replaced)
  local entry = authorship.entry_of({
    path = draft.path,
    name = draft.name,
    action = authorship.action(existed(tracker, draft), state.version ~= false),
    file = draft,
    before = stake and stake.state,
    state = state,
  })
  local mixed = { mixed = draft.seen ~= nil or nil }
  record.add(tracker.session.root, { tables.merge(entry, tracker.writer, mixed) })
end

---A part of a file does not show what others have changed in it.
---@param tracker Tracker
---@param draft ReadFile
local function keep_unseen(tracker, draft)
  local file = tracker.reads.files[draft.path]
  if file and (file.latest or file.seen) then
    draft.known, draft.seen = file.known, file.seen
    draft.latest, draft.during = file.latest, file.during
  elseif not file and tracker.others.by_name[draft.name] then
    draft.seen = snapshot.NOTHING
  end
end

---@param tracker Tracker
---@param observation Observation
function observe.tool(tracker, observation)
  local path = observation.remote and observation.path or fs.real_path(observation.path)
  if not (observation.wrote or observation.remote) then
    before_read(tracker, path)
  end
  local draft, is_new = tracker.drafts:of(path, observation)
  if is_new and observation.wrote and not observation.remote then
    note_write(tracker, draft)
  end
  if not observation.provisional then
    if observation.partial and not tracker.guard:has_asked_to_reread(draft) then
      keep_unseen(tracker, draft)
    end
    tracker.drafts:confirm(draft, observation)
    tracker.turn:unmute(draft.name)
  end
end

---A command is about to run.
---@param tracker Tracker
---@param reads table<string, RealEffect> by path
---@return ReadFile[] drafts of the files that the session will have seen, if it gets the output
function observe.command(tracker, reads)
  local whole = {}
  for _, path in ipairs(tables.first(tables.sorted_keys(reads), MAX_READS)) do
    local draft = tracker.drafts:glimpse(path, reads[path].alias)
    if draft then
      if tracker.others.by_name[draft.name] and not tracker.reads.files[path] then
        draft.seen = snapshot.NOTHING -- unless all of it is shown
      end
      local is_whole = intent.prints_whole(reads[path], assert(draft.known).content)
      if is_whole or tracker.guard:has_asked_to_reread(draft) then
        table.insert(whole, draft)
      end
    end
  end
  return whole
end

return observe
