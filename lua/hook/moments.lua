-- What follows from each moment that a hook tells of.
local events = require("session.events")
local offers = require("hook.offers")
local roster = require("hook.roster")
local turns = require("hook.turns")
local work = require("hook.work")

---@type table<Moment, async fun(session: Session, call: HookCall, reply: Reply)>
local moments = {}

---@async
function moments.session_began(session, call, reply)
  if call.source == "compact" then
    events.raise(session, "compacted", {})
    offers.before_request(session, reply, { "memory", "workspace" })
  else
    offers.before_request(session, reply, { "memory" })
    work.begin(events.raise, session, "started", {})
  end
end

---@async
function moments.prompt(session, _, reply)
  turns.begin(session)
  offers.before_request(session, reply, { "memory", "workspace" })
end

moments.subagent_began = moments.prompt

---@async
function moments.before_tool(session)
  turns.go_on(session)
end

---@async
function moments.after_tool(session)
  turns.go_on(session)
end

---@async
function moments.after_tools(session, _, reply)
  turns.go_on(session)
  offers.before_request(session, reply, { "memory", "workspace" })
end

---@async
function moments.before_request(session)
  turns.go_on(session)
end

---@async
function moments.stopping(session, call, reply)
  turns.go_on(session)
  offers.at_stop(session, call, reply)
  if not reply.continuation then
    turns.finish(session, "completed")
    if session.subagent then
      work.begin(roster.finish, session, "ending")
    end
  end
end

---@async
function moments.interrupted(session)
  turns.finish(session, "aborted")
end

---@async
function moments.session_ended(session)
  for _, ended in ipairs(roster.family(session)) do
    work.begin(roster.finish, ended, "ending")
  end
end

return moments
