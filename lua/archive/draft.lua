-- Archive files in the making. One is written by several jobs in turn, which share no open files,
-- so it is known by its temporary name until it is published.
local digest = require("core.digest")
local failure = require("base.failure")
local fs = require("base.fs")
local uv = require("luv")

local draft = {}

---@param target string
---@param start string its first bytes
---@return string path
function draft.create(target, start)
  fs.remove_abandoned(target)
  local path = ("%s.%d.%s.tmp"):format(target, uv.os_getpid(), digest.uuid())
  local ok, message = fs.append(path, start, { private = true, unsynced = true })
  if not ok then
    draft.discard(path)
  end
  failure.check(ok, message)
  return path
end

---@param target string a file of lines
---@return string path a draft that starts as that file, and ends in a line end
function draft.copy(target)
  local path = draft.create(target, "")
  local ok, message = uv.fs_copyfile(target, path)
  if ok and fs.read_end(path, 1) ~= "\n" then
    ok, message = fs.append(path, "\n", { unsynced = true })
  end
  if not ok then
    draft.discard(path)
  end
  failure.check(ok, message)
  fs.restrict(path) -- a copy has the mode of its original
  return path
end

---@param path string a draft that has been synced
---@param target string
function draft.publish(path, target)
  failure.check(fs.rename(path, target))
  failure.check(fs.sync_parent(target))
end

---Does nothing to one that was published.
---@param path string?
function draft.discard(path)
  if path then
    fs.unlink(path)
  end
end

return draft
