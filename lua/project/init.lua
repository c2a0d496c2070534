-- A project: a checkout, with the settings in force there.
local checkout = require("place.checkout")
local settings = require("settings")

---Plain data, so it can go to a job. It is a snapshot: open it again to see changed settings.
---@class Project: Checkout
---@field settings Settings

local projects = {}

---@param root string
---@return Project
function projects.open(root)
  local project = checkout.at(root) --[[@as Project]]
  project.settings = settings.of(root).values
  return project
end

return projects
