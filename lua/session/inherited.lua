-- What hooks have already put into a conversation of which Watchkeep has no record: a fork, a
-- subagent with its parent's history, or a session that is resumed after its record has gone.
local hosts = require("hosts")
local job = require("base.job")

local inherited = {}

---It blocks.
---@param host string its name
---@param transcript string
---@return string
function inherited.read(host, transcript)
  return table.concat(hosts.named(host).hook_texts(transcript), "\n")
end

---It blocks.
---@param host string its name
---@param transcript string
---@return boolean
function inherited.is_written(host, transcript)
  local has_history = hosts.named(host).has_history
  return not has_history or has_history(transcript)
end

---@async
---@param session Session
---@param told Told
---@return boolean
function inherited.is_unknown_yet(session, told)
  if told.sure or told.afresh or not (session.forked and session.transcript) then
    return false
  end
  local host = session.client.host_name
  return not job.run("session.inherited", "is_written", host, session.transcript)
end

---@async
---@param session Session
---@param told Told
---@return string texts all that the model still has; empty if `told` says what it has
function inherited.hook_text(session, told)
  local has_past = session.resume or session.subagent
  if told.sure or told.afresh or not (has_past and session.transcript) then
    return ""
  end
  return job.run("session.inherited", "read", session.client.host_name, session.transcript)
end

return inherited
