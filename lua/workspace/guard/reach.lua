-- Which files are worth a look before a call, since it may reach something of others' in them.
local filepath = require("base.filepath")
local fs = require("base.fs")
local intent = require("workspace.calls.intent")
local own_files = require("workspace.own_files")
local secret_files = require("redact.files")
local snapshot = require("workspace.snapshot")
local sort = require("core.sort")
local tables = require("base.tables")

local reach = {}

local MAX_EDITS = 2000 -- of others', that a call reaches without naming them
local MAX_OLDER = 100 -- their copies must not push out those of lost edits

---Most likely the output of the session's own program.
---@param edit OthersEdit
---@return boolean
function reach.is_by_product(edit)
  return (edit.doubtful and (edit.created or edit.repeated)) == true
end

---@param tracker Tracker
---@param call Intent
---@param is_git boolean it may discard edits anywhere
---@return string[] paths of the files that it names, and of the changed read files that it reaches
function reach.familiar(tracker, call, is_git)
  local paths = tables.merge(call.files)
  if call.opaque or next(call.folders) then
    for path, file in pairs(tracker.reads.files) do
      local is_unseen = (file.latest or file.seen) and not file.remote
      if is_unseen or is_git and tracker.others.by_name[file.name] then
        paths[path] = paths[path] or call.opaque or intent.effect_on(call, path)
      end
    end
  end
  return sort.keys(paths)
end

---@param tracker Tracker
---@param call Intent
---@param is_git boolean
---@return string[] paths that others have edited: changed files, then new ones, then by-products
---@return boolean is_all
function reach.edited(tracker, call, is_git)
  local changed, created, by_products, is_entered = {}, {}, {}, {}
  for name, edit in pairs((is_git or next(call.folders)) and tracker.others.by_name or {}) do
    local folder = name:match("^(.*)/") or ""
    if is_entered[folder] == nil then
      is_entered[folder] = is_git or intent.effects_around(call, tracker:path_of(name))[1] ~= nil
    end
    local kind = reach.is_by_product(edit) and by_products or edit.created and created or changed
    kind[name] = is_entered[folder] or nil
  end
  local paths = {}
  for _, kind in ipairs({ changed, created, by_products }) do
    for _, name in ipairs(sort.keys(kind)) do
      local path = tracker:path_of(name)
      if #paths == MAX_EDITS then
        return paths, false
      end
      paths[#paths + 1] = (is_git or intent.effect_on(call, path)) and path or nil
    end
  end
  return paths, true
end

---@param tracker Tracker
---@param call Intent
---@param is_all boolean every edit that the watcher knows of is being looked at
---@return string[] folders that it destroys, in which git may know of more
function reach.folders_to_search(tracker, call, is_all)
  return tables.filter(sort.keys(call.folders), function(folder)
    local effect = intent.effect_on(call, folder)
    if not (effect and intent.can_destroy(effect.effect) and fs.kind(folder)) then
      return false
    end
    local is_outside = not filepath.within(folder, tracker.tree.root)
    return not is_all or is_outside or fs.kind(filepath.join(folder, ".git")) ~= nil
  end)
end

---The watcher leaves out what git ignores. Most of that can be made again, but not a file of secrets,
---so a change to one is guarded even if it came while a command of the session's ran.
---@param tracker Tracker
---@param path string of a file that is not read
---@param version FileVersion
---@return boolean
function reach.is_unwatched_secrets_edit(tracker, path, version)
  local name, watcher = tracker.reads:name_of(path), tracker.tree.watcher
  return version ~= false
    and snapshot.changed_at(version) > tracker.others.since
    and secret_files.is_secrets_name(path)
    and (name == path or not watcher or watcher:ignores(name))
    and not tracker:made_alone(path, version)
end

---For one batch. It looks at the disk once, when it is first asked.
---@param project Project
---@return fun(path: string): boolean is_own_file whether it is Watchkeep's or a host's
local function own_file_test(project)
  local root, without_own
  return function(path)
    root = root or fs.real_path(project.root)
    without_own = without_own or own_files.under(project.memory_dir, root)
    local name = filepath.within(path, root)
    return name ~= nil and not without_own({ name })[1]
  end
end

---Of a change that no watcher saw, as above the root or in a worktree, only its time tells.
---@param tracker Tracker
---@param is_own_file fun(path: string): boolean
---@param path string
---@param version string
---@return boolean
local function is_unwatched_edit(tracker, is_own_file, path, version)
  local changed_at = snapshot.changed_at(version)
  local may_be_own = tracker.guard.runs:cover(changed_at)
    and not reach.is_unwatched_secrets_edit(tracker, path, version)
  if changed_at <= tracker.others.since or may_be_own then
    return false
  end
  return not (is_own_file(path) or tracker:made_alone(path, version))
end

---Sorts the uncommitted work that git says a call would destroy.
---@param tracker Tracker
---@param project Project
---@param found table<string, string> versions by path
---@param examined table<string, Stake> by path
---@return table<string, OthersEdit> guarded by path, those that have not been examined as edits
---@return string[] older paths that are not guarded, though nothing else has a copy of them
function reach.sort_out(tracker, project, found, examined)
  local guarded, older, room = {}, {}, MAX_EDITS
  local is_own_file = own_file_test(project)
  for _, path in ipairs(sort.keys(found)) do
    local version, is_read = found[path], tracker.reads.files[path] ~= nil
    local edit = tracker.others.by_name[tracker.reads:name_of(path)]
    if
      not (edit or is_read)
      and room > 0
      and is_unwatched_edit(tracker, is_own_file, path, version)
    then
      edit = {}
    end
    if not edit then
      local is_wanted = #older < MAX_OLDER and not (is_read and tracker:made_alone(path, version))
      older[#older + 1] = is_wanted and path or nil
    elseif room > 0 and not (examined[path] and examined[path].edit) then
      guarded[path], room = edit, room - 1
    end
  end
  return guarded, older
end

return reach
