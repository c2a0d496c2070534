-- What a call that is about to run could destroy.
local baselines = require("workspace.reads.baselines")
local inspection = require("workspace.reads.inspection")
local intent = require("workspace.calls.intent")
local job = require("base.job")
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
---@field older? boolean git would discard work in it that is older than the session
---@field warned? boolean a hold has told the model of this very state

local stakes = {}

local MAX_OLDER = 500
local MAX_READ = 50 -- of the files that the session has not read, so many get a diff

---@param call Intent
---@return boolean
local function may_discard(call)
  return call.programs[1] ~= nil and require("workspace.discards").may(call.programs)
end

---@param tracker Tracker
---@param call Intent
---@param is_git boolean
---@return table<string, any> paths
local function within_reach(tracker, call, is_git)
  local paths = tables.merge(call.files)
  if is_git or call.folders[1] then
    for name in pairs(tracker.others.by_name) do
      local path = tracker:path_of(name)
      paths[path] = is_git or intent.effect_on(call, path)
    end
  end
  if call.opaque or call.folders[1] then
    for path, file in pairs(tracker.reads.files) do
      if (file.latest or file.seen) and not file.remote then
        paths[path] = paths[path] or call.opaque or intent.effect_on(call, path)
      end
    end
  end
  return paths
end

---The watcher leaves out what git ignores. Most of that can be made again, but not a file of secrets.
---@param tracker Tracker
---@param stake Stake of a file that is not read
---@return boolean
local function is_unwatched_secrets_edit(tracker, stake)
  local version, watcher = stake.state.version, tracker.tree.watcher
  return version ~= false
    and snapshot.changed_at(version) > tracker.others.since
    and secret_files.is_secrets_name(stake.path)
    and (stake.name == stake.path or not watcher or watcher:ignores(stake.name))
    and not tracker:made_alone(stake.path, version)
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
  elseif not stake.edit and is_unwatched_secrets_edit(tracker, stake) then
    stake.unseen, stake.secret = true, true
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
  stake.git = found.git
  stake.unseen = stake.unseen or not stake.file and stake.state.version ~= false
  if stake.base and (stake.base.content or stake.base.version == false) then
    return
  elseif found.committed then
    stake.base = { version = "", content = found.committed }
  elseif assert(stake.edit).created then
    stake.base = { version = false }
  end
end

---@async
---@param tracker Tracker
---@param project Project
---@param call Intent
---@param asked Stake[]
local function consult_git(tracker, project, call, asked)
  local by_path, others = {}, tracker.others
  for _, stake in ipairs(asked) do
    by_path[stake.path] = stake.edit
  end
  local found =
    job.run_ahead("workspace.guard.uncommitted", "among", project, by_path, call.programs)
  for _, stake in ipairs(asked) do
    local edit, of_file = assert(stake.edit), found[stake.path]
    if of_file then
      take_in(stake, of_file)
    end
    if others.by_name[stake.name] == edit and not edit.reworked then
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

---Most likely the output of the session's own program.
---@param stake Stake
---@return boolean
function stakes.is_by_product(stake)
  local edit = stake.edit or {}
  return (edit.doubtful and (edit.created or edit.repeated)) == true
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

---Uncommitted work from before the session is not guarded, but nothing else has a copy of it.
---@async
---@param tracker Tracker
---@param project Project
---@param call Intent
---@param list Stake[]
local function add_older(tracker, project, call, list)
  local found = job.run_ahead("workspace.guard.uncommitted", "discarded", project, call.programs)
  local listed = tables.by_key(list, "path")
  for _, path in ipairs(tables.first(tables.sorted_keys(found), MAX_OLDER)) do
    local is_familiar = listed[path] or tracker.reads.files[path]
    if not (is_familiar or tracker:made_alone(path, found[path])) then
      local name, state = tracker.reads:name_of(path), { version = found[path] }
      table.insert(list, { path = path, name = name, state = state, older = true })
    end
  end
end

---Stock must just have been taken.
---@async
---@param tracker Tracker
---@param project Project
---@param call Intent
---@return Stake[] those that matter most come first
function stakes.of(tracker, project, call)
  local is_git, loaded = may_discard(call), tracker.others.loaded
  if loaded and (is_git or next(call.files) or call.folders[1]) then
    loaded:wait(project.settings.maxWaitMs // 2)
  end
  local all, asked = {}, {}
  for path in pairs(within_reach(tracker, call, is_git)) do
    local stake = stake_in(tracker, call, path)
    table.insert(all, stake)
    if stake.edit and (is_git or needs_git(stake)) then
      table.insert(asked, stake)
    end
  end
  if asked[1] then
    consult_git(tracker, project, call, asked)
  end
  local list = tables.filter(all, function(stake)
    if stake.effect then
      return stake.git or stake.state.version
    end
    return stake.git or stake.unseen and stake.file
  end)
  table.sort(list, function(a, b)
    return rank(a) < rank(b) or rank(a) == rank(b) and a.name < b.name
  end)
  read_contents(list)
  if is_git then
    add_older(tracker, project, call, list)
  end
  return list
end

return stakes
