-- Keeps a project to one skills pass across processes.
local claims = require("place.claim")
local failure = require("base.failure")
local fs = require("base.fs")
local progress = require("skills.progress")
local state = require("place.state")
local tuning = require("policy.tuning")

local claim = {}

local MARGIN_MS = 4 * 60 * 1000 -- by which a claim outlasts the two calls of a pass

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
  local _ <close> = failure.check(state.lock(path))
  if claims.is_live(state.read(path)) then
    return false
  elseif progress.marks(project).lastAttemptAt ~= marks.lastAttemptAt then
    return false
  end
  local lifetime_ms = 2 * tuning.skills(project).deadline_ms + MARGIN_MS
  return failure.check(state.write(path, claims.new(lifetime_ms)))
end

---Does nothing unless this process has the claim.
---@param project Project
function claim.release(project)
  if claims.is_ours(state.read(path_of(project))) then
    fs.remove(path_of(project))
  end
end

return claim
