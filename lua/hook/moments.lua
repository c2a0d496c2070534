-- What follows from each moment that a hook tells of.
local dialect = require("hook.dialect")
local events = require("session.events")
local offers = require("hook.offers")
local reach = require("skills.reach")
local relays = require("hook.relays")
local roster = require("hook.roster")
local tools = require("hook.tools")
local turns = require("hook.turns")
local whereabouts = require("session.whereabouts")
local work = require("hook.work")

---@type table<Moment, async fun(session: Session, call: HookCall, reply: Reply)>
local moments = {}

---@async
function moments.compacting(session)
  events.raise(session, "compacting", {})
end

---@async
---@param session Session
function moments.compacted(session)
  relays.forget(session)
  offers.forget_queued(session)
  events.raise(session, "compacted", {})
end

---@async
function moments.session_began(session, call, reply)
  if call.source == "compact" then
    moments.compacted(session, call, reply)
    return offers.before_request(session, reply, "short")
  end
  relays.forget(session)
  session.forked = call.source == "fork"
  if call.source == "clear" then -- nothing is carried over, even if the id is the same
    for _, feature in ipairs({ "memory", "skills" }) do
      if events.is_on(session, feature) then
        events.raise(session, "compacted", {}, feature)
      end
    end
  end
  work.begin(events.raise, session, "started", {})
  reply.skills_changed = events.is_on(session, "skills") and reach.link(session)
  offers.before_request(session, reply, "none")
end

---@async
function moments.prompt(session, call, reply)
  tools.end_turn(session, "unheard")
  offers.carry(session, call, reply)
  turns.begin(session)
  offers.renew_extra_steps(session)
  offers.before_request(session, reply, "whole")
end

---@async
function moments.subagent_began(session, _, reply)
  work.begin(events.raise, session, "started", {})
  turns.begin(session)
  offers.before_request(session, reply, "short")
end

---@async
function moments.before_tool(session, call, reply)
  turns.go_on(session)
  if call.tool and call.tool.name:find("^mcp__.+__project_memory$") then
    local caller = { session = call.session, agent = session.id }
    whereabouts.note_caller(session.client.host_name, call.tool.id, caller)
  end
  tools.before(session, call, reply)
end

moments.permission = tools.await_permission

---@async
function moments.after_tool(session, call, reply)
  turns.go_on(session)
  tools.after(session, call)
  if not dialect.ends_steps(session) then -- any call may be the step's last
    offers.before_request(session, reply, "whole")
  end
end

---@async
function moments.after_tools(session, call, reply)
  turns.go_on(session)
  offers.carry(session, call, reply)
  tools.end_step(session, "unheard")
  offers.before_request(session, reply, "whole")
end

---@async
function moments.before_request(session, call, reply)
  turns.go_on(session)
  offers.carry(session, call, reply)
  tools.end_step(session, "ran")
end

---@async
function moments.stopping(session, call, reply)
  turns.go_on(session)
  offers.carry(session, call, reply)
  tools.end_step(session, "unheard")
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
  tools.end_turn(session, "ran")
  turns.finish(session, "aborted")
end

---@async
function moments.session_ended(session)
  for _, ended in ipairs(roster.family(session)) do
    tools.end_turn(ended, "unheard")
    work.begin(roster.finish, ended, "ending")
  end
end

return moments
