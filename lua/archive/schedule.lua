-- When a live session is archived without a person asking.
local async = require("base.async")
local errors = require("project.errors")
local failure = require("base.failure")
local live = require("archive.live")

local schedule = {}

-- How long to wait before each further look at a log that is written late.
local LATE_LOOKS_MS = { 300, 1200 }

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
  elseif not result then
    return { written = false }
  end
  return { written = true, folder = result.folder }
end

---A session that was only opened is not archived, unless a person has asked for that.
---@async
---@param session Session
---@param details { unchanged: boolean? }
function schedule.catch_up(session, details)
  local is_wanted = session:may_have_run() or live.is_begun(session)
  if is_wanted and (unwritten[session] or not details.unchanged) then
    schedule.write(session, true)
  end
end

---After a turn. No event tells of the records that a host logs once its hooks have returned.
---@async
---@param session Session
---@param details { unchanged: boolean? }
function schedule.see_out(session, details)
  schedule.catch_up(session, details)
  for _, wait_ms in ipairs(session.host.logs_late and LATE_LOOKS_MS or {}) do
    async.sleep(wait_ms)
    if not live.is_begun(session) then
      return
    end
    if schedule.write(session, false).written and live.is_page_behind(session) then
      schedule.write(session, true)
    end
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
