-- How a session of a host with hooks becomes private: by a variable, by the session that it comes
-- from, or by a message, since such a host has no commands of ours.
local checkout = require("place.checkout")
local clock = require("base.clock")
local failure = require("base.failure")
local job = require("base.job")
local person = require("session.person")
local private = require("place.private")
local projects = require("project")
local session_privacy = require("session.privacy")
local text = require("base.text")
local wording = require("privacy.wording")

local privacy = {}

local REQUEST = "^/?watchkeep[ \t]+private%.?$"
local FIRST_LINE_BYTES = 200

---@type table<Session, true> those of which it is known where they come from
local traced = setmetatable({}, { __mode = "k" })

---It holds where Watchkeep is switched off too, or a later import would take the session.
---@param call HookCall
---@param environment table<string, string> the hook's
function privacy.before_opening(call, environment)
  if session_privacy.is_asked_for(environment[session_privacy.VARIABLE]) then
    private.mark(call.session)
  end
  if call.subagent then
    session_privacy.note_child(call.session, call.subagent.id)
  end
end

---Only its transcript names a fork's parent, and that may be written after its first hooks.
---@async
---@param session Session
function privacy.trace_fork(session)
  if traced[session] or session.subagent or not (session.resume and session.transcript) then
    return
  end
  local known, header =
    failure.try(job.run_ahead, "hosts.log", "header", { path = session.transcript })
  if known and not header.is_empty then
    traced[session] = true
    if header.parent then
      session_privacy.note_child(header.parent, session.id)
    end
  end
end

---@param call HookCall
---@return boolean is_request its first line is
---@return boolean is_alone
local function read_request(call)
  if call.moment ~= "prompt" or call.subagent then
    return false, false
  end
  local prompt = text.trim(call.prompt or "")
  local first = prompt:sub(1, FIRST_LINE_BYTES):match("^[^\r\n]*")
  return text.trim(first):lower():find(REQUEST) ~= nil, first == prompt
end

---@async
---@param session Session? nil where Watchkeep is switched off
---@param call HookCall
---@param reply Reply
---@return boolean is_blocked the prompt was only that, and no turn begins
function privacy.answer_request(session, call, reply)
  local is_request, is_alone = read_request(call)
  if not is_request then
    return false
  end
  private.mark(call.session)
  local project = session and session:project() or projects.open(checkout.root_of(call.cwd))
  local part = is_alone and "continuation" or "warning"
  reply[part] = "Watchkeep: " .. wording.notice(call.session) -- in case erasing takes too long
  if session then
    session_privacy.look_again(session)
  end
  local said = wording.made(job.run("privacy", "make", project, call.session))
  if clock.monotonic() < reply.deadline then
    reply[part] = "Watchkeep: " .. said
  else
    person.tell(project, said, session)
  end
  return is_alone
end

return privacy
