-- How a session's host speaks through its hooks.
local hosts = require("hosts")

local dialect = {}

---@param session Session
---@return Hooks
function dialect.of(session)
  return assert(hosts.named(session.client.host_name).hooks)
end

---Whether a hook is known to follow each step's calls, and to add its text to the next request.
---@param session Session
---@return boolean
function dialect.ends_steps(session)
  return dialect.of(session).tells_of_steps and session.hears_steps == true
end

return dialect
