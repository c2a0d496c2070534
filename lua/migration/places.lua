-- Where earlier tools kept things in a project, and where each belongs now.
local places = {}

---@class Relocation
---@field from string
---@field to string

---@param project Project
---@return string
function places.pi(project)
  return (project.root == "/" and "" or project.root) .. "/.pi"
end

---@param project Project
---@param name string
---@return Relocation
function places.from_pi(project, name)
  return { from = places.pi(project) .. "/" .. name, to = project.memory_dir .. "/" .. name }
end

---In order of precedence.
---@param project Project
---@return string[]
function places.skill_folders(project)
  return { places.pi(project) .. "/skills", project.memory_dir .. "/skills" }
end

return places
