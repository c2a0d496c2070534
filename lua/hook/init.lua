-- The engine's side of `watchkeep hook`: turns a host's hook call into a session's events, and the
-- features' offers into the host's answer.
local Reply = require("hook.reply")
local add_news = require("hook.news")
local broken_scripts = require("hook.broken_scripts")
local caller = require("hook.caller")
local clock = require("base.clock")
local failure = require("base.failure")
local hosts = require("hosts")
local moments = require("hook.moments")
local privacy = require("hook.privacy")
local roster = require("hook.roster")
local tables = require("base.tables")
local text = require("base.text")
local work = require("hook.work")

---@class HookRequest
---@field host string its name
---@field input any the hook's standard input, decoded
---@field environment table<string, string> the hook's
---@field deadline number by `clock.monotonic`

local hook = {}

local GOES_ON = tables.set({ "before_tool", "permission", "after_tool" })
local LONGEST_STEP_MS = 10000 -- that an engine waits for

---@type table<Session, number> when each was last heard, if that was in the middle of a step
local in_step = setmetatable({}, { __mode = "k" })

---@async
---@param host Host
---@param call HookCall
---@param environment table<string, string>
---@param reply Reply
local function serve(host, call, environment, reply)
  privacy.before_opening(call, environment)
  local session = caller.session_of(host, call, environment, reply.deadline)
  if privacy.answer_request(session, call, reply) then
    return
  elseif session then
    privacy.trace_fork(session)
    in_step[session] = session.hears_steps and GOES_ON[call.moment] and clock.monotonic() or nil
    -- Before as well as after, since a script that hangs can use up this hook's time.
    broken_scripts.warn(session, call, reply)
    moments[call.moment](session, call, reply)
    broken_scripts.warn(session, call, reply)
    add_news(session, call, reply)
  end
end

---At the deadline it answers with what is ready. The rest is offered again to a later hook.
---@async
---@param request HookRequest
---@return table? output for the hook to print
---@return async fun()? on_printed to be called once it has
---@return async fun()? on_over to be called last, whether it has or not
function hook.answer(request)
  local host = hosts.find(request.host)
  if not (host and host.hooks) then
    failure.usage("this engine serves no hooks of %s", text.quote(request.host))
  end
  ---@cast host -nil
  local call = host.hooks.read(request.input)
  if not call then
    return nil
  end
  local reply = Reply.new(request.deadline)
  work.start(serve, host, call, request.environment, reply):wait(reply.deadline - clock.monotonic())
  return host.hooks.write(call, reply), reply:seal()
end

---A timer, too, can start a pass.
---@return boolean
function hook.is_idle()
  return work.is_idle() and not require("memory.pass").is_under_way()
end

---Another engine would know little of the calls that are under way.
---@return boolean
function hook.is_in_step()
  for _, heard_at in pairs(in_step) do
    if clock.monotonic() - heard_at < LONGEST_STEP_MS then
      return true
    end
  end
  return false
end

---Closes every session, so that a later engine can resume it.
---@async
function hook.close_all()
  local closing = tables.filter_map(roster.all(), function(session)
    return work.start(roster.finish, session, "leaving")
  end)
  for _, task in ipairs(closing) do
    task:wait()
  end
end

return hook
