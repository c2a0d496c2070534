-- The settings of each host that serves a project. Two hosts need not have the same.
local presence = require("place.presence")
local settings = require("settings")
local tables = require("base.tables")

local hosts = {}

---@param root string
---@return { pid: integer, resolved: ResolvedSettings }[]
function hosts.serving(root)
  return tables.map(presence.host_settings(root), function(host)
    return { pid = host.pid, resolved = settings.with_host(root, host.sources) }
  end)
end

---An engine speaks for its own host. A terminal command speaks for one that is serving, since the
---host that left its settings last may have gone.
---@param root string
---@return ResolvedSettings
function hosts.shown(root)
  local serving = not settings.has_host() and hosts.serving(root)[1]
  return serving and serving.resolved or settings.of(root)
end

return hosts
