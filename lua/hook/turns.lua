-- A hook session's turns. Hosts do not tell of every start and end: another tool's Stop hook can
-- continue a turn, and Claude Code says nothing when a person interrupts one.
local events = require("session.events")
local work = require("hook.work")

local turns = {}

---@param session Session
---@return boolean
local function is_running(session)
  return session.has_run == true and not session.is_idle
end

---@async
---@param session Session
---@param reason "completed"|"aborted"
function turns.finish(session, reason)
  if is_running(session) then
    work.begin(events.raise, session, "turn_ended", { seq = 0, reason = reason })
    work.begin(events.raise, session, "idle", {})
  end
end

---@async
---@param session Session
function turns.begin(session)
  events.raise(session, "turn_began", {})
end

---For any sign that the agent is at work.
---@async
---@param session Session
function turns.go_on(session)
  if not is_running(session) then
    turns.begin(session)
  end
end

return turns
