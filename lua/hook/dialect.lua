-- How a session's host speaks through its hooks.
local hosts = require("hosts")

local dialect = {}

---@param session Session
---@return Hooks
function dialect.of(session)
  return assert(hosts.named(session.client.host_name).hooks)
end

return dialect
