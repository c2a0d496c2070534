-- Finds lua/hosts/<name>/install.lua, which no hook or session needs and so no host's table loads.
local hosts = require("hosts")
local modules = require("base.modules")
local tables = require("base.tables")

local installers = {}

---@return Host[] those that Watchkeep can be added to
function installers.hosts()
  return tables.filter_map(modules.find("^lua/hosts/([%w_]+)/install%.lua$"), hosts.named)
end

---@param host Host
---@return Installer
function installers.of(host)
  return (require("hosts." .. host.name .. ".install"))
end

return installers
