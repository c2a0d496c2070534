-- The links that a person has approved, each for one target. They are kept outside the project,
-- so that a repository cannot approve its own.
local failure = require("base.failure")
local json = require("base.json")
local state = require("place.state")

local approved = {}

---@param project Project
---@return string
local function path_of(project)
  return project.state_dir .. "/approved-links.json"
end

---@param project Project
---@return table<string, string> targets by the link's path in the project
function approved.all(project)
  return state.read(path_of(project)) or {}
end

---@param project Project
---@param link string relative to the project's root
---@param target string? absolute and free of links; nil withdraws the approval
function approved.set(project, link, target)
  local _ <close> = failure.check(state.lock(path_of(project)))
  local all = approved.all(project)
  all[link] = target
  failure.check(state.write(path_of(project), json.object(all)))
end

return approved
