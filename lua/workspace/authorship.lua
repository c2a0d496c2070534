-- Whose is a change? The kernel does not say. It is the session's own if a command of its that is
-- running names the file, or is known to change it; another session's if that one has logged it;
-- and otherwise nobody's.
local Others = require("workspace.others")
local baselines = require("workspace.reads.baselines")
local fs = require("base.fs")
local inspection = require("workspace.reads.inspection")
local intent = require("workspace.calls.intent")
local record = require("workspace.record")
local returns = require("workspace.returns")
local secret_files = require("redact.files")
local snapshot = require("workspace.snapshot")
local stat = require("core.stat")
local tables = require("base.tables")
local text = require("base.text")

---One file's change since it was last looked at.
---@class Transition
---@field path string
---@field name string
---@field action ChangeAction
---@field file? ReadFile
---@field before? Snapshot of a read file
---@field state? Snapshot of any other file, only once someone claims the change
---@field effect? FileEffect by which a command names it
---@field claim? OwnChange

local authorship = {}

local MAX_RECORDED = 1000 -- of one command's changes
local MAX_LEFT = 8
local MAX_ADOPTED = 100 -- of the files that one command writes, so many become read files

---@param existed boolean
---@param exists boolean
---@return ChangeAction
function authorship.action(existed, exists)
  if not exists then
    return "deleted"
  end
  return existed and "modified" or "created"
end

---@param file ReadFile
---@param state Snapshot? as just found
---@return Transition? transition nil if that is no news
function authorship.transition_of(file, state)
  local before = file.latest or file.known
  if not state or file.remote then
    return nil
  elseif before and snapshot.same(before, state) then
    file.latest = file.latest and state
    return nil
  end
  before = before or snapshot.NOTHING
  local action = authorship.action(before.version ~= false, state.version ~= false)
  return {
    path = file.path,
    name = file.name,
    action = action,
    file = file,
    before = before,
    state = state,
  }
end

---@param change Transition
---@return RecordEntry
function authorship.entry_of(change)
  local state, before = assert(change.state), change.before
  local has_digests = change.file ~= nil and not change.file.secret
  return {
    path = change.path,
    action = change.action,
    version = state.version,
    digest = has_digests and snapshot.digest(state) or nil,
    from = has_digests and before and snapshot.digest(before) or nil,
  }
end

---A command that only touches, appends to or edits a file does not account for any other change to it.
---@param effect FileEffect
---@param change Transition
---@return boolean
local function accounts_for(effect, change)
  local old = change.before and change.before.content
  local new = change.state and change.state.content
  if change.action == "deleted" then
    return intent.replaces(effect.effect)
  elseif effect.effect == "touch" then
    return not (old and new)
  elseif effect.effect == "append" then
    return not (old and new) or text.starts_with(new, old)
  end
  return true
end

---@param tracker Tracker
---@param transitions Transition[] those that a command names get its `effect`
---@return Transition[] the rest
local function find_named(tracker, transitions)
  local unclaimed = {}
  for _, change in ipairs(transitions) do
    local effect = tracker.calls:effect_on(change.path)
    if effect and accounts_for(effect, change) then
      change.effect = effect
    else
      table.insert(unclaimed, change)
    end
  end
  return unclaimed
end

---@param change Transition
---@return boolean
local function replaces(change)
  if change.effect then
    return intent.replaces(change.effect.effect)
  end
  return change.claim == "git" or change.claim == "import"
end

---@param tracker Tracker
---@param change Transition of a read file
---@return boolean mixed something of others' in it is still unseen
local function take_as_own_read(tracker, change)
  local file, before, after = assert(change.file), assert(change.before), assert(change.state)
  local was_seen = baselines.has_seen(tracker, file, before)
  local known, seen = baselines.after_own(file, change, replaces(change), was_seen)
  local is_return = file.left and tables.set(file.left)[snapshot.digest(after)]
  if change.claim == "git" and was_seen then
    file.left = tables.first(tables.extend({ snapshot.digest(before) }, file.left or {}), MAX_LEFT)
  elseif change.claim == "fix" or change.claim == "import" and not is_return then
    seen = file.seen or file.known
  end
  tracker.reads:rework(file, after, known, seen)
  return seen ~= nil
end

---@param tracker Tracker
---@param change Transition of a file that is not read
---@param may_adopt boolean
---@return boolean mixed
local function take_as_own_unread(tracker, change, may_adopt)
  local effect, is_replaced = change.effect, replaces(change)
  local is_mixed = not is_replaced and tracker.others.by_name[change.name] ~= nil
  tracker.pending:withdraw(change.name, is_replaced)
  local is_written = effect ~= nil and effect.path == change.path and not effect.background
  local is_all_own = change.action == "created" or effect ~= nil and effect.effect == "overwrite"
  local is_adopted = may_adopt and is_written and is_all_own and not is_mixed
  if is_adopted and fs.realpath(change.path) == change.path then -- not a link that it has made
    local known = snapshot.take(change.path)
    if known and known.version and known.version == assert(change.state).version then
      local secret = secret_files.leads_to_secrets(change.path)
      tracker.reads:add({ path = change.path, known = known, existed = true, secret = secret })
      change.file, change.state = tracker.reads.files[change.path], known
    end
  end
  return is_mixed
end

---@param tracker Tracker
---@param change Transition
---@param is_logged boolean another session has said that it is theirs
local function take_as_others(tracker, change, is_logged)
  local calls, file = tracker.calls, change.file
  local is_job_output = calls.leftovers.job_output[change.path]
  local edit = {
    doubtful = not is_logged and (is_job_output or calls:runs_a_program()) or nil,
    created = is_job_output or change.action == "created" or nil,
    command = not file and calls.started or nil,
  }
  if file then
    local before, state = assert(change.before), assert(change.state)
    local old = snapshot.text(before)
    edit.marks = old and state.content and Others.marks_of(old, state.content) or nil
    local label = calls:label()
    file.during = (file.during or not file.latest) and label or nil
    file.latest = state
  elseif calls:label() == "stray" then
    tracker.pending:mark_stray(change.name)
  end
  tracker.others:add(change.name, edit)
end

---The record has it as the session's own: a command's work from before the engine was restarted, or
---a file tool's write that the host has yet to confirm.
---@param tracker Tracker
---@param change Transition of a read file
---@param logged RecordEntry
local function take_as_logged(tracker, change, logged)
  local file, state = assert(change.file), assert(change.state)
  if logged.command and not logged.mixed then
    tracker.reads:rework(file, state, state, nil)
  else
    file.latest = state
  end
end

---Takes each change as the session's own or as someone else's, and enters it in the record.
---@param tracker Tracker
---@param transitions Transition[]
local function take_all(tracker, transitions)
  if not (transitions[1] and tracker.writer) then
    return
  end
  local root = tracker.session.root
  returns.enter(tracker, transitions)
  local writer_of, entries = record.writers(root), {}
  for _, change in ipairs(transitions) do
    local is_claimed = change.effect ~= nil or change.claim ~= nil
    if is_claimed and not change.state then
      change.state = { version = stat.version(change.path) or false }
    end
    local logged = change.state and writer_of(change.path, change.state.version)
    local is_another_writer = logged ~= nil and not tracker:is_writer(logged)
    if is_claimed and not is_another_writer then
      local is_mixed
      if change.file then
        is_mixed = take_as_own_read(tracker, change)
      else
        is_mixed = take_as_own_unread(tracker, change, #entries < MAX_ADOPTED)
      end
      if change.claim == "fix" then
        tracker.others:add(change.name, { doubtful = true })
      else
        tracker.others:rework(change.name, replaces(change))
      end
      tracker.calls:note_own(change)
      if #entries < MAX_RECORDED then
        local how = { mixed = is_mixed or nil, command = true }
        table.insert(entries, tables.merge(authorship.entry_of(change), tracker.writer, how))
      end
    elseif logged and not is_another_writer and change.file then
      take_as_logged(tracker, change, logged)
    else
      take_as_others(tracker, change, is_another_writer)
      if change.file and not logged and #entries < MAX_RECORDED then
        table.insert(entries, authorship.entry_of(change))
      end
    end
  end
  record.add(root, entries)
end

---@async
---@param tracker Tracker
---@param transitions Transition[]
function authorship.settle(tracker, transitions)
  local unnamed = find_named(tracker, transitions)
  local works = unnamed[1] and tracker.calls:own_work() or {}
  local trusts_git = works[1] and not tracker.calls.head_moves:is_overtaken(tracker)
  for _, work in ipairs(works) do
    if trusts_git then
      work:claim_git(unnamed, tracker)
    end
    work:claim_formats(unnamed)
  end
  take_all(tracker, transitions)
end

---Takes up what the watcher has found among the files that are not read. With no command to ask
---about them they are others' work at once, which keeps a large change cheap.
---@param tracker Tracker
---@return Transition[] transitions the rest, for `settle`
function authorship.unread_changes(tracker)
  local others, calls, transitions = tracker.others, tracker.calls, {}
  local is_idle = not calls.commands[1]
  for _, alike in ipairs(tracker.pending:take_collected()) do
    local edit = { created = alike.action == "created" or nil }
    for _, name in ipairs(alike.paths) do
      local is_unread = not tracker:follows(name)
      if is_unread and is_idle and not calls.leftovers.named[name] then
        others:add(name, edit)
      elseif is_unread then
        local path = tracker:path_of(name)
        if calls.leftovers:has_made(path) then -- the event came later than the command's end
          tracker.pending:withdraw(name, others.by_name[name] == nil)
        else
          table.insert(transitions, { path = path, name = name, action = alike.action })
        end
      end
    end
  end
  return transitions
end

---Settles what the watcher knows already, without waiting. A read is about to hide those changes.
---While a command runs that is left to its end.
---@param tracker Tracker
---@param path? string a read file to look at in any case
function authorship.settle_known(tracker, path)
  tracker.tree:deliver(tracker.pending)
  if tracker.calls.commands[1] then
    return
  end
  local transitions, file = authorship.unread_changes(tracker), tracker.reads.files[path]
  local version = file and stat.version(file.path)
  if file and inspection.is_suspect(file, version) then
    transitions[#transitions + 1] =
      authorship.transition_of(file, inspection.examine(file, version))
  end
  find_named(tracker, transitions)
  take_all(tracker, transitions)
end

return authorship
