-- Whose call a request is. The protocol has no sessions, so this goes by what each host adds to it.
local hosts = require("hosts")
local whereabouts = require("session.whereabouts")

---@param meta table
---@return ToolCaller? caller nil for a client that says nothing of it
return function(meta)
  for _, host in ipairs(hosts.all()) do
    local clues = host.mcp or {}
    local call = clues.call and clues.call(meta)
    local announced = call and whereabouts.caller_of(host.name, call)
    if announced then
      return announced
    end
    local session = clues.session and clues.session(meta)
    if session then
      return { session = session, agent = clues.agent and clues.agent(meta) or session }
    end
  end
  -- The session that started the server, which a `/clear` may have replaced since.
  local session = hosts.surrounding_sessions()[1]
  return session and { session = session, agent = session }
end
