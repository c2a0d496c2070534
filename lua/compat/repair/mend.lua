-- Replaces one log with its mended copy. Until the one rename, DSH's store is as it was.
local async = require("base.async")
local backups = require("compat.repair.backups")
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local handle = require("base.handle")
local host_lock = require("core.host_lock")
local plan = require("compat.repair.plan")
local rewrite = require("compat.repair.rewrite")
local running = require("hosts.dsh.running")
local stat = require("core.stat")
local text = require("base.text")
local uv = require("luv")

local mend = {}

-- DSH looks only for the names that it gives its logs, so it passes over a draft.
local DRAFT_SUFFIX = ".watchkeep-draft"
local PERMISSION_BITS = tonumber("7777", 8)

---Removes what a killed repair left beside a log.
---@param log DshLog
function mend.remove_drafts(log)
  local folder = filepath.parent(fs.realpath(log.path) or log.path)
  for _, path in ipairs(fs.paths_in(folder)) do
    if text.ends_with(path, DRAFT_SUFFIX) then
      fs.remove(path)
    end
  end
end

---Newer releases of DSH hold this lock while they have the session open.
---@param log DshLog
---@return HostLock
local function lock_session(log)
  local path = filepath.parent(log.path) .. "/session.lock"
  local lock, message, code = host_lock.take(path, "dsh-session-lock-")
  if code == "EAGAIN" then
    failure.raise("a DSH has it open; stop that, then run `watchkeep repair` again")
  end
  return failure.check(lock, message)
end

---@param time { sec: integer, nsec: integer }
---@return number
local function seconds(time)
  return time.sec + time.nsec / 1e9
end

---@param log DshLog
---@param draft string
local function write_draft(log, draft)
  local old = failure.check(uv.fs_stat(log.path))
  local output <close> = handle.open(draft, "wx")
  local new = failure.check(uv.fs_fstat(output.fd))
  if new.uid ~= old.uid or new.gid ~= old.gid then
    local owned = uv.fs_fchown(output.fd, old.uid, old.gid)
    failure.check(owned, "you cannot give a file its owner and group; repair it as its owner")
  end
  rewrite.write(log, output.fd)
  fs.copy_access_list(log.path, draft)
  failure.check(uv.fs_fchmod(output.fd, old.mode & PERMISSION_BITS))
  failure.check(uv.fs_futime(output.fd, seconds(old.atime), seconds(old.mtime)))
  failure.check(uv.fs_fsync(output.fd))
end

---Throws, with the log untouched, unless it succeeds. The caller holds `backups.take()`.
---@param log DshLog
---@return string backup its path
function mend.run(log)
  local _ <close> = lock_session(log)
  local target = failure.check(fs.realpath(log.path))
  local draft = ("%s.%s%s"):format(target, digest.uuid(), DRAFT_SUFFIX)
  local _ <close> = async.finally(function()
    fs.remove(draft)
  end)
  local version = failure.check(stat.version(log.path) or nil, "it is gone")
  -- The plan that was shown may be old by now, and a log that is damaged must stay as it is.
  failure.check(plan.of(log).spoilt > 0, "it has changed since the plan was made")
  write_draft(log, draft)
  local backup = backups.keep(log, version)
  local same, difference = failure.try(rewrite.verify, log, draft)
  running.refuse_if_any()
  if stat.version(log.path) ~= version then
    failure.raise("something wrote to it meanwhile; stop that, then run `watchkeep repair` again")
  elseif not same then
    error(difference, 0)
  end
  failure.check(fs.rename(draft, target))
  -- Should this fail and the power too, the old log comes back whole, to be found again.
  fs.sync_parent(target)
  return backup
end

return mend
