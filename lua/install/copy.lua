-- The copy of the binary that hosts run. Its path never changes, so neither does the line that Codex
-- trusts, wherever a package manager puts the next release; and it outlives the package.
local digest = require("core.digest")
local embedded = require("core.embedded")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local programs = require("install.programs")
local record = require("install.record")
local system = require("base.system")
local user = require("place.user")
local uv = require("luv")
local versions = require("base.versions")

local copy = {}

local WINDOWS = system.name == "windows"
local EXECUTABLE = tonumber("755", 8)

---@return string
function copy.path()
  return user.data_dir() .. (WINDOWS and "/bin/watchkeep.exe" or "/bin/watchkeep")
end

---@return string
local function own_path()
  return (failure.check(filepath.program()))
end

---@param path string
---@return integer? owner
local function owner_of(path)
  local stat = uv.fs_lstat(path)
  return stat and stat.uid
end

---Whether the copy is this very build, and will follow this file's upgrades.
---@return boolean
function copy.is_current()
  local origin = record.read().origin
  if own_path() == fs.real_path(copy.path()) then
    return true
  elseif not (origin and origin.path == own_path() and fs.access(copy.path(), "X")) then
    return false
  end
  return fs.read(copy.path(), math.maxinteger) == fs.read(own_path(), math.maxinteger)
end

---@return string path beside the copy, which a later run clears away
local function spare_path()
  return ("%s.%d.%s.tmp"):format(copy.path(), uv.os_getpid(), digest.uuid())
end

---Windows lets a running program be renamed, but not replaced or deleted.
---@param aside string
local function move_aside(aside)
  if fs.rename(copy.path(), aside) then
    uv.fs_unlink(aside)
  end
end

---The caller holds the record's lock.
---@param origin? string by default the running binary
---@param version? string its version
function copy.write(origin, version)
  origin = origin or own_path()
  local stamp, owner, staged = fs.stamp(origin), owner_of(origin), spare_path()
  local content = failure.check(fs.read(origin, math.maxinteger))
  failure.check(fs.make_folder(filepath.parent(staged), { private = true }))
  fs.remove_abandoned(copy.path())
  failure.check(fs.replace(staged, content))
  failure.check(uv.fs_chmod(staged, EXECUTABLE))
  if WINDOWS then
    move_aside(spare_path())
  end
  failure.check(fs.rename(staged, copy.path()))
  record.update(function(stored)
    version = version or embedded.version
    stored.origin = { path = origin, stamp = stamp, owner = owner, version = version }
  end)
end

---Ends the background engine too. The copy goes first, or a running host's next hook would start
---another engine from it. So `stop` is run from a spare one, which no hook knows of.
function copy.remove()
  local spare, aside = spare_path(), spare_path()
  do
    local _ <close> = record.lock()
    uv.fs_copyfile(copy.path(), spare)
    move_aside(aside)
    fs.remove(record.path())
  end
  programs.run(spare, { "stop" })
  uv.fs_unlink(spare)
  uv.fs_unlink(aside)
  fs.remove_abandoned(copy.path())
  fs.rmdir(filepath.parent(copy.path()))
  fs.rmdir(user.data_dir())
end

---@param origin CopyOrigin
---@return string? path of a binary that should take the copy's place
---@return string? version
local function successor_of(origin)
  if versions.is_older(origin.version, embedded.version) then
    return own_path(), embedded.version
  end
  local stamp = fs.stamp(origin.path)
  -- In a shared folder such as /tmp, another user could put a program where a deleted one was.
  if stamp == origin.stamp or owner_of(origin.path) ~= origin.owner then
    return nil
  end
  local version = programs.version_of(origin.path) -- one that is half written does not answer
  if version and fs.stamp(origin.path) == stamp then
    return origin.path, version
  end
  return nil
end

---Takes up an upgrade: this binary, if it is of a later release, or a new one where the copy came from.
function copy.refresh()
  local origin = record.read().origin
  if not origin then
    return
  end
  local path, version = successor_of(origin)
  if path then
    local _ <close> = record.lock()
    if fs.kind(copy.path()) then
      copy.write(path, version)
    end
  end
end

return copy
