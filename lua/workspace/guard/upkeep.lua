-- Keeps a session's list of others' edits in step with git, in the background.
local job = require("base.job")
local own_files = require("workspace.own_files")
local record = require("workspace.record")
local snapshot = require("workspace.snapshot")
local tables = require("base.tables")

local upkeep = {}

---A commit or a checkout leaves most of others' edits safe in git. They are forgotten before the
---session's own work can make those files differ again.
---@async
---@param tracker Tracker
---@param project Project
function upkeep.forget_committed(tracker, project)
  local others, edits = tracker.others, {}
  for name, edit in pairs(others.by_name) do
    if not edit.reworked then
      edits[tracker:path_of(name)] = edit
    end
  end
  if not next(edits) then
    return
  end
  local clean =
    job.run("workspace.guard.uncommitted", "all_but", project, tables.sorted_keys(edits))
  for _, path in ipairs(clean) do
    local name = tracker.reads:name_of(path)
    if others.by_name[name] == edits[path] then
      others:set(name, nil)
    end
  end
end

---No watcher of the session's saw what was changed while it was closed.
---@async
---@param tracker Tracker
---@param project Project
---@param from number epoch milliseconds: when it was last saved
---@param to number likewise: when it was resumed
---@return boolean has_found an edit of someone else's
function upkeep.take_up_absence(tracker, project, from, to)
  local root, others = tracker.tree.root, tracker.others
  local found = job.run("workspace.guard.uncommitted", "under", project, root)
  local names = {}
  for path, version in pairs(found) do
    local name, changed_at = tracker.reads:name_of(path), snapshot.changed_at(version)
    if from <= changed_at and changed_at <= to and not tracker:follows(name) then
      table.insert(names, name)
    end
  end
  local writer_of, has_found = record.writers(project.root), false
  for _, name in ipairs(own_files.under(project.memory_dir, root)(names)) do
    local path = tracker:path_of(name)
    local writer = writer_of(path, found[path])
    if not (writer and tracker:is_writer(writer)) then
      others:set(name, others.by_name[name] or {})
      has_found = true
    end
  end
  return has_found
end

return upkeep
