-- Where earlier tools kept things in a project, and where each belongs now.
local filepath = require("base.filepath")
local tables = require("base.tables")

local earlier = {}

---@class Relocation
---@field from string
---@field to string

---@param project Project
---@return string
function earlier.pi(project)
  return filepath.join(project.root, ".pi")
end

---@param project Project
---@param name string
---@return Relocation
function earlier.from_pi(project, name)
  return { from = earlier.pi(project) .. "/" .. name, to = project.memory_dir .. "/" .. name }
end

---In order of precedence.
---@param project Project
---@return string[]
function earlier.skill_folders(project)
  return { earlier.pi(project) .. "/skills", project.memory_dir .. "/skills" }
end

---The project's folder under ~/.omp. It belongs to another tool and is only ever read.
---@param project Project
---@return string
function earlier.omp(project)
  local dashed = project.root:gsub("^(%a):", "%1-"):gsub("/", "-")
  local home = filepath.normalise(filepath.absolute(filepath.home() or "/"))
  return filepath.join(home, (".omp/agent/memories/--%s--"):format(dashed))
end

---The first of these that is not blank is that tool's memory.
---@param project Project
---@return string[]
function earlier.omp_memories(project)
  return tables.filter_map({ "MEMORY.md", "memory_summary.md", "learned.md" }, function(name)
    return earlier.omp(project) .. "/" .. name
  end)
end

return earlier
