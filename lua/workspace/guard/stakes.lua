-- What a call that is about to run could destroy.
local async = require("base.async")
local baselines = require("workspace.reads.baselines")
local clock = require("base.clock")
local failure = require("base.failure")
local inspection = require("workspace.reads.inspection")
local intent = require("workspace.calls.intent")
local job = require("base.job")
local log = require("base.log")
local reach = require("workspace.guard.reach")
local secret_files = require("redact.files")
local snapshot = require("workspace.snapshot")
local stat = require("core.stat")
local tables = require("base.tables")

---A file that the call names, or that holds something of others' and is within its reach.
---@class Stake
---@field path string
---@field name string
---@field state Snapshot
---@field base? Snapshot the file before others changed it
---@field file? ReadFile
---@field secret? boolean
---@field effect? Effect by which the call names it
---@field git? string the subcommand that would discard others' uncommitted edit
---@field edit? OthersEdit
---@field unseen? boolean it holds a change that the session has neither made nor seen
---@field older? boolean the call would discard uncommitted work in it that is not guarded
---@field warned? boolean a hold has told the model of this very state

local stakes = {}

local GRACE_MS = 400 -- beyond `maxWaitMs`, and well before a host runs the call unasked
local WORDING_MS = 50
local MAX_READ = 50 -- of the files that the session has not read, so many get a diff

---@param call Intent
---@return boolean
local function may_discard(call)
  return call.programs[1] ~= nil and require("workspace.discards").may(call.programs)
end

---@param tracker Tracker
---@param call Intent
---@param path string
---@return Stake
local function stake_in(tracker, call, path)
  local name, file = tracker.reads:name_of(path), tracker.reads.files[path]
  local effect = intent.effect_on(call, path)
  local state = file and (file.latest or file.known) or { version = stat.version(path) or false }
  local stake = { path = path, name = name, state = state, file = file }
  stake.effect, stake.edit = effect and effect.effect, tracker.others.by_name[name]
  if file then
    stake.secret = file.secret
    if state.version and not baselines.has_seen(tracker, file, state) then
      stake.unseen, stake.base = true, file.seen or file.known
    end
  elseif not stake.edit and reach.is_unwatched_secrets_edit(tracker, path, state.version) then
    stake.unseen, stake.secret = true, true
  elseif effect and effect.alias ~= effect.path then
    stake.secret = secret_files.leads_to_secrets(effect.alias)
  end
  return stake
end

---@param stake Stake
---@return boolean
local function needs_git(stake)
  local edit = assert(stake.edit)
  if not stake.effect then
    return false
  elseif not (edit.marks or edit.reworked) then
    return true -- the last chance to tell others' lines from the session's own
  end
  local has_no_base = not stake.file or stake.base == snapshot.NOTHING
  return has_no_base and intent.can_destroy(stake.effect)
end

---@param stake Stake
---@param found Uncommitted
local function take_in(stake, found)
  local edit = assert(stake.edit)
  local is_built_on = edit.shown and edit.reworked
  stake.git = found.git
  stake.unseen = stake.unseen or not (stake.file or is_built_on) and stake.state.version ~= false
  if snapshot.text(stake.base) then
    return
  elseif found.committed then
    stake.base = { version = "", content = found.committed }
  elseif edit.created then
    stake.base = { version = false }
  end
end

---@param project Project
---@param name string
---@return Future
local function start_job(project, name, ...)
  return async.start(job.run_ahead, "workspace.guard.uncommitted", name, project, ...)
end

---@async
---@param started Future
---@param deadline number monotonic
---@return table? result nil if it is late or has failed, which must not cost the holds that are known
local function result_by(started, deadline)
  if not started:wait(deadline - clock.monotonic()) then
    return nil
  end
  local ok, result = failure.try(started.get, started)
  if not ok then
    log.rarely("standing", 600000, "cannot tell what is uncommitted: %s", result)
  end
  return ok and result or nil
end

---@async
---@param tracker Tracker
---@param project Project
---@param programs ProgramCall[] if they may discard edits
---@param asked Stake[]
---@param deadline number monotonic
local function consult_git(tracker, project, programs, asked, deadline)
  local by_path, paths, others = {}, {}, tracker.others
  for index, stake in ipairs(asked) do
    by_path[stake.path], paths[index] = stake.edit, stake.path
  end
  local found = asked[1]
    and result_by(start_job(project, "among", paths, by_path, programs), deadline)
  if not found then
    return
  end
  for _, stake in ipairs(asked) do
    local edit, of_file = assert(stake.edit), found[stake.path]
    if of_file then
      take_in(stake, of_file)
    end
    local is_news = not of_file or of_file.marks
    if is_news and others.by_name[stake.name] == edit and not edit.reworked then
      others:set(stake.name, of_file and tables.merge(edit, { marks = of_file.marks }))
    end
  end
end

---Whether something of others' is at risk in it.
---@param stake Stake
---@return boolean
function stakes.is_others(stake)
  return stake.unseen == true or stake.git ~= nil
end

---@param stake Stake
---@return boolean
function stakes.is_by_product(stake)
  return reach.is_by_product(stake.edit or {})
end

---@param stake Stake
---@return integer rank the lowest matter most
local function rank(stake)
  if not stakes.is_others(stake) then
    return 4
  elseif stakes.is_by_product(stake) then
    return 3
  end
  return stake.file and 1 or 2
end

---@param list Stake[] in order
local function read_contents(list)
  for _, stake in ipairs(tables.first(list, MAX_READ)) do
    if stakes.is_others(stake) and stake.state.version and not stake.state.content then
      local file = { path = stake.path, secret = stake.secret }
      file.secret = file.secret or secret_files.leads_to_secrets(stake.path)
      stake.state = inspection.examine(file, stake.state.version) or stake.state
      stake.secret = file.secret
    end
  end
end

---@param examined table<string, Stake>
---@return Stake[] those that matter most come first
local function listed_of(examined)
  local list = {}
  for _, stake in pairs(examined) do
    local is_named = stake.effect and stake.state.version
    list[#list + 1] = (is_named or stake.git or stake.unseen and stake.file) and stake or nil
  end
  table.sort(list, function(a, b)
    return rank(a) < rank(b) or rank(a) == rank(b) and a.name < b.name
  end)
  return list
end

---@param tracker Tracker
---@param examined table<string, Stake>
---@return boolean
local function has_cause_to_hold(tracker, examined)
  for _, stake in pairs(examined) do
    local is_destroyed = stake.git or stake.effect and intent.can_destroy(stake.effect)
    if is_destroyed and rank(stake) <= 2 and not tracker.guard:warning_of(stake) then
      return true
    end
  end
  return false
end

---@param tracker Tracker
---@param call Intent
---@param guarded table<string, OthersEdit> by path
---@param examined table<string, Stake> by path; it gets the new ones
---@return Stake[]
local function stakes_in_found(tracker, call, guarded, examined)
  return tables.filter_map(tables.sorted_keys(guarded), function(path)
    examined[path] = examined[path] or stake_in(tracker, call, path)
    examined[path].edit = guarded[path]
    return examined[path]
  end)
end

---@param project Project
---@param deadline number? monotonic: when the host will run the call unasked, if it has said
---@return number due monotonic
function stakes.due(project, deadline)
  local latest = (deadline or math.huge) - GRACE_MS - WORDING_MS
  return math.min(clock.monotonic() + project.settings.maxWaitMs, latest)
end

---Stock must just have been taken. What git cannot tell in time is left out.
---@async
---@param tracker Tracker
---@param project Project
---@param call Intent
---@param due number monotonic: `maxWaitMs` after the call was announced
---@return Stake[] those that matter most come first
function stakes.of(tracker, project, call, due)
  local is_git, loaded = may_discard(call), tracker.others.loaded
  local programs = is_git and call.programs or {}
  local soon, at_last = due - project.settings.maxWaitMs // 2, due + GRACE_MS
  if loaded and (is_git or next(call.files) or next(call.folders)) then
    loaded:wait(soon - clock.monotonic())
  end
  local edited, is_all = reach.edited(tracker, call, is_git)
  local folders = reach.folders_to_search(tracker, call, is_all)
  local search = (is_git or folders[1]) and start_job(project, "destroyed", programs, folders)
  local examined, asked = {}, {}
  for _, path in ipairs(tables.extend(reach.familiar(tracker, call, is_git), edited)) do
    if not examined[path] then
      local stake = stake_in(tracker, call, path)
      examined[path] = stake
      asked[#asked + 1] = stake.edit and (is_git or needs_git(stake)) and stake or nil
    end
  end
  consult_git(tracker, project, programs, asked, at_last)
  local is_urgent = project.settings.guardEnabled and has_cause_to_hold(tracker, examined)
  local found = search and result_by(search, is_urgent and soon or at_last) or {}
  local guarded, older = reach.sort_out(tracker, project, found, examined)
  consult_git(
    tracker,
    project,
    programs,
    stakes_in_found(tracker, call, guarded, examined),
    at_last
  )
  local list = listed_of(examined)
  read_contents(list)
  for _, path in ipairs(older) do
    local name, state = tracker.reads:name_of(path), { version = found[path] }
    if not (examined[path] and stakes.is_others(examined[path])) then
      table.insert(list, { path = path, name = name, state = state, older = true })
    end
  end
  return list
end

return stakes
