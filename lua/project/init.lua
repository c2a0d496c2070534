-- A project: a checkout, with the settings in force there.
local checkout = require("place.checkout")
local settings = require("settings")

---Plain data, so it can go to a job. It is a snapshot: open it again to see changed settings.
---@class Project: Checkout
---@field settings Settings
---@field client_settings? ResolvedSettings with their origins and problems, if opened for a client
---@field opened_for? string the id of the session that it serves

local projects = {}

---@param root string
---@param host_sources? SettingsSource[] a client's
---@return Project
function projects.open(root, host_sources)
  local project = checkout.at(root) --[[@as Project]]
  local resolved = settings.of(root, host_sources)
  project.settings = resolved.values
  if host_sources then
    project.client_settings = resolved
  end
  return project
end

return projects
