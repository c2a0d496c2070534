-- The settings of each host that serves a project. Two hosts need not have the same.
local presence = require("place.presence")
local settings = require("settings")
local tables = require("base.tables")

local hosts = {}

---@param root string
---@return { pid: integer, connection: integer?, resolved: ResolvedSettings }[]
function hosts.serving(root)
  return tables.filter_map(presence.with_settings(root), function(record)
    local resolved = settings.of(root, record.settings)
    return { pid = record.pid, connection = record.connection, resolved = resolved }
  end)
end

---A session speaks for its own host. A terminal command speaks for one that is serving, since the
---host that left its settings last may have gone.
---@param project Project
---@return ResolvedSettings
function hosts.shown(project)
  if project.client_settings then
    return project.client_settings
  end
  local serving = hosts.serving(project.root)[1]
  return serving and serving.resolved or settings.of(project.root)
end

return hosts
