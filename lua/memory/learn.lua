-- Builds memory from archived sessions: a pass for each, however many calls it takes.
local async = require("base.async")
local job = require("base.job")
local pass = require("memory.pass")

---@class Learned
---@field session string
---@field outcome PassOutcome
---@field detail string

local learn = {}

local POLL_MS = 200

---A failure would most likely repeat, so it ends the run.
---@param learned Learned[]
---@return boolean
function learn.has_stopped(learned)
  local last = learned[#learned]
  return last ~= nil and (last.outcome == "failed" or last.outcome == "skipped")
end

---@async
---@param project Project
---@param session Session?
---@param lesson Lesson
---@param again boolean?
---@return PassRecord
local function study(project, session, lesson, again)
  job.run("memory.lessons", "queue", project, lesson, again)
  while true do
    local summary = job.run("memory.backlog", "summary", project)
    local record = pass.run(project, session, "learn", summary, lesson.session)
    if record then
      return record
    end
    async.sleep(POLL_MS) -- another process has a pass under way
  end
end

---@async
---@param call Call
---@param planned Lesson[]
---@param again boolean?
---@return Learned[] learned of those that were reached
function learn.run(call, planned, again)
  local project, learned, progress = call.project, {}, call.progress or function() end
  for number, lesson in ipairs(planned) do
    progress(("Reading session %d of %d"):format(number, #planned))
    local record = pass.in_turn(project.root, study, project, call.session, lesson, again)
    learned[number] = { session = lesson.session, outcome = record.outcome, detail = record.detail }
    if learn.has_stopped(learned) then
      break
    end
  end
  progress("")
  return learned
end

return learn
