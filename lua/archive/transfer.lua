-- Merges one folder of archives into another. A file is in its new place before it leaves the old,
-- so a transfer that is interrupted is simply redone. All of this blocks.
local committed = require("place.repository.committed")
local draft = require("archive.draft")
local erase = require("archive.erase")
local errors = require("project.errors")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local index = require("archive.index")
local log = require("hosts.log")
local private = require("place.private")
local project_store = require("place.store")
local rescue = require("archive.rescue")
local store = require("archive.store")
local tables = require("base.tables")
local uv = require("luv")

local transfer = {}

---@param from string
---@param to string
local function copy(from, to)
  local path, seconds = draft.create(to, ""), failure.check(fs.modified_at(from)) / 1000
  local ok, message = uv.fs_copyfile(from, path)
  if ok then
    fs.restrict(path)
    ok, message = fs.append(path, "") -- which syncs it
  end
  if not ok then
    draft.discard(path)
  end
  failure.check(ok, message)
  uv.fs_utime(path, seconds, seconds) -- sessions are ordered by it
  draft.publish(path, to)
end

---@param from string
---@param to string
local function move(from, to)
  local renamed, message, code = fs.rename(from, to)
  if code == "EXDEV" then
    copy(from, to)
    failure.check(fs.unlink(from))
  else
    failure.check(renamed, message)
    failure.check(fs.sync_parent(to))
  end
end

---@param path string
---@return boolean
local function is_plain_file(path)
  return (uv.fs_lstat(path) or {}).type == "file"
end

---Of two logs of one session the longer stays in use, and the other is kept if it holds more.
---@param from ListedArchive
---@param to Archive
local function move_log(from, to)
  local present = uv.fs_stat(to.jsonl)
  if present and present.size >= from.size then
    failure.check(fs.remove(from.markdown))
    if rescue.is_held_by(from.jsonl, to.jsonl) then
      failure.check(fs.unlink(from.jsonl))
    else
      move(from.jsonl, rescue.name_beside(to.jsonl))
    end
    return
  end
  if is_plain_file(from.markdown) then
    move(from.markdown, to.markdown)
  end
  rescue.keep_if_unique(to.jsonl, from.jsonl)
  move(from.jsonl, to.jsonl)
end

---@param from ListedArchive
---@param to Archive
local function move_archive(from, to)
  for _, path in ipairs(fs.paths_in(from.folder)) do
    if is_plain_file(path) and path ~= from.jsonl and path ~= from.markdown then
      local target = filepath.join(to.folder, filepath.name(path))
      move(path, uv.fs_lstat(target) and rescue.name_beside(target) or target)
    end
  end
  move_log(from, to)
  fs.rmdir(from.folder) -- refused unless it is empty
end

---Git would miss a file that it tracks, and what a link leads to may serve others.
---@param source Project
---@param path string
---@return boolean
local function must_stay(source, path)
  return fs.realpath(path) ~= path or committed.status(source, path) == "tracked"
end

---@param source Project
---@param target Project
---@param from ListedArchive
local function take_archive(source, target, from)
  local _, header = log.host_of(from.jsonl)
  local id, stays = header and header.id or from.id, must_stay(source, from.jsonl)
  if private.is_private(id) then
    erase.run(target, id) -- its line in the index
    return not stays and erase.run(source, id)
  end
  local to = store.locate(target, from.id)
  store.prepare(target, to)
  if not stays then
    move_archive(from, to)
  elseif not fs.kind(to.jsonl) then
    if is_plain_file(from.markdown) then
      copy(from.markdown, to.markdown)
    end
    copy(from.jsonl, to.jsonl)
  end
end

---@param source Project
local function remove_if_emptied(source)
  local own = { index.path(source), store.ignore_path(source) }
  local is_own = tables.set(own)
  for _, path in ipairs(fs.paths_in(source.logs_dir)) do
    if not is_own[path] or must_stay(source, path) then
      return
    end
  end
  for _, path in ipairs(own) do
    fs.unlink(path)
  end
  fs.rmdir(source.logs_dir)
end

---@param source Project
---@param target Project
local function merge(source, target)
  failure.check(project_store.check(source, source.logs_dir))
  store.prepare_logs_folder(target)
  local _ <close> = failure.check(project_store.lock(target, target.logs_dir))
  local listed = tables.by_key(index.read(target), "id")
  local unlisted = tables.filter(index.read(source), function(entry)
    return not listed[entry.id]
  end)
  index.update(target, unlisted, index.notes(source))
  for _, archive in ipairs(store.list(source)) do
    local ok, problem = failure.try(take_archive, source, target, archive)
    if not ok then
      errors.record(target, "migration", ("%s stays: %s"):format(archive.folder, problem))
    end
  end
  remove_if_emptied(source)
end

---A failure goes to errors.log.
---@param source Project
---@param target Project
function transfer.run(source, target)
  local ok, problem = failure.try(merge, source, target)
  if not ok then
    errors.record(target, "migration", ("%s stays: %s"):format(source.logs_dir, problem))
  end
end

return transfer
