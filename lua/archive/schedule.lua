-- When a live session is archived without a person asking.
local errors = require("project.errors")
local failure = require("base.failure")
local live = require("archive.live")

local schedule = {}

---@type table<Session, boolean> whether its latest write came to nothing
local unwritten = setmetatable({}, { __mode = "k" })

---@param session Session
---@param problem Failure
local function record(session, problem)
  errors.record(session:project(), "session-log", ("%s: %s"):format(session.id, problem))
end

---@async
---@param session Session
---@param full boolean? session.md and the index too
---@return { written: boolean, folder: string?, problem: string? }
function schedule.write(session, full)
  unwritten[session] = true
  if not session:project().settings.archiveEnabled then
    return { written = false }
  end
  local ok, result = failure.try(live.write, session, not full)
  unwritten[session] = not ok
  if not ok then
    record(session, result)
    return { written = false, problem = result.message }
  end
  return { written = true, folder = result.folder }
end

---A session that was only opened is not archived, unless a person has asked for that.
---@async
---@param session Session
---@param details { unchanged: boolean? }
function schedule.catch_up(session, details)
  local is_wanted = session.has_run or live.is_begun(session)
  if is_wanted and (unwritten[session] or not details.unchanged) then
    schedule.write(session, true)
  end
end

---@async
---@param session Session
function schedule.close(session)
  local ok, problem = failure.try(live.close, session)
  if not ok then
    record(session, problem)
  end
end

return schedule
