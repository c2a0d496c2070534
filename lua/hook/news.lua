-- Puts the news that waits for the person into a hook's answer.
local clock = require("base.clock")
local hook_warnings = require("hosts.hooks.warnings")
local person = require("session.person")

---@param session Session
---@param call HookCall
---@param reply Reply
return function(session, call, reply)
  local is_shown = hook_warnings.is_shown(call.event, session.subagent)
  if is_shown and clock.monotonic() < reply.deadline then
    for _, news in ipairs(person.take_waiting(session)) do
      reply:add("warning", "Watchkeep: " .. news.text, news.shown)
      reply:afterwards(news.release)
    end
  end
end
