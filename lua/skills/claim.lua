-- Keeps a project to one skills pass across processes. A lock would go stale during a model call.
local clock = require("base.clock")
local failure = require("base.failure")
local fs = require("base.fs")
local lock = require("core.lock")
local progress = require("skills.progress")
local state = require("project.state")
local uv = require("luv")

local claim = {}

-- Longer than a pass. It matters only if the pid of a dead process is in use again.
local LIFETIME_MS = 10 * 60 * 1000

---@param project Project
---@return string
local function path_of(project)
  return project.state_dir .. "/skills/running.json"
end

---It may wait for a lock, so run it in a job.
---@param project Project
---@param marks SkillMarks as they were when the pass was found due
---@return boolean taken false if another process is running a pass, or has run one since
function claim.take(project, marks)
  local path = path_of(project)
  failure.check(fs.make_folder(fs.parent(path), { private = true }))
  local _ <close> = failure.check(lock.acquire(path))
  local other = state.read(path)
  if other and other.expires > clock.now() and uv.kill(other.pid, 0) == 0 then
    return false
  elseif progress.marks(project).lastAttemptAt ~= marks.lastAttemptAt then
    return false
  end
  return failure.check(
    state.write(path, { pid = uv.os_getpid(), expires = clock.now() + LIFETIME_MS })
  )
end

---Does nothing unless this process has the claim.
---@param project Project
function claim.release(project)
  if (state.read(path_of(project)) or {}).pid == uv.os_getpid() then
    fs.remove(path_of(project))
  end
end

return claim
