-- The logs as they were. They are kept in the state folder, since DSH would take a copy under its
-- own sessions folder for a session, or refuse to list any.
local clock = require("base.clock")
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local handle = require("base.handle")
local splice = require("core.splice")
local user = require("place.user")
local uv = require("luv")

local backups = {}

---@return string
function backups.folder()
  return user.state_dir() .. "/log-backups"
end

---@return string
local function unfinished()
  return backups.folder() .. "/.unfinished"
end

---Shuts out any other repair, and removes the copy that a killed one was making.
---@return FileHandle lock
function backups.take()
  failure.check(fs.make_folder(backups.folder(), { private = true }))
  local lock = handle.open(backups.folder() .. "/.lock", "a+")
  lock:lock("another `watchkeep repair` is running; wait for it to end")
  failure.check(fs.remove(unfinished()))
  return lock
end

---@param log DshLog
---@param path string
local function copy_to(log, path)
  local output <close> = handle.open(unfinished(), "wx")
  local copy <close> = failure.check(splice.open(log.path, "plain", output.fd))
  failure.check(copy:finish())
  failure.check(uv.fs_fsync(output.fd))
  failure.check(fs.make_folder(filepath.parent(path), { private = true }))
  failure.check(fs.rename(unfinished(), path))
  failure.check(fs.sync_parent(path))
end

---Each state of a log has a place of its own, so a second try adds no copy and a later repair of
---the same session replaces none.
---@param log DshLog
---@param version string as `core.stat` gives it
---@return string path
function backups.keep(log, version)
  local state = clock.stamp(fs.modified_at(log.path)) .. "-" .. digest.sha256(version):sub(1, 8)
  local path = table.concat({ backups.folder(), log.session, state, filepath.name(log.path) }, "/")
  local kept, problem = failure.try(copy_to, log, path)
  if not kept then
    fs.remove(unfinished())
    failure.raise("cannot back it up in %s: %s", backups.folder(), problem.message)
  end
  return path
end

---@param session string its id
---@return boolean found
function backups.erase(session)
  local folder = filepath.join(backups.folder(), session)
  local found = filepath.is_name(session) and fs.kind(folder) == "directory"
  if found then
    failure.check(fs.remove(folder))
  end
  return found
end

return backups
