-- One migration, as a job. A project with nothing to migrate is not written to at all.
local archives = require("archive.store")
local clock = require("base.clock")
local documents = require("compat.migration.documents")
local earlier = require("place.earlier")
local errors = require("project.errors")
local failure = require("base.failure")
local files = require("compat.migration.files")
local fs = require("base.fs")
local gather = require("archive.gather")
local merging = require("memory.merging")
local omp = require("compat.migration.omp")
local skills = require("compat.migration.skills")
local store = require("place.store")
local tables = require("base.tables")
local upkeep = require("memory.upkeep")

local steps = {}

local ABANDONED_AFTER_MS = 3600000
local UUID = ("xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"):gsub(".", "%%%0")

---@param project Project
---@param name string
---@return HeldLock
local function take_lock(project, name)
  return failure.check(store.lock(project, project.memory_dir .. "/" .. name))
end

---@param project Project
---@param folder string
local function remove_abandoned_files(project, folder)
  for _, path in ipairs(store.check(project, folder) and fs.paths_in(folder) or {}) do
    local temporary = path:find("%.%d+%.tmp$") or path:find("%.%d+%." .. UUID .. "%.tmp$")
    local changed = temporary and files.kind(path) == "file" and fs.modified_at(path)
    if changed and clock.now() - changed > ABANDONED_AFTER_MS then
      fs.unlink(path)
    end
  end
end

---@param project Project
---@param name string
local function move_document(project, name)
  local move = earlier.from_pi(project, name)
  if files.is_movable(project, move.from) then
    local _ <close> = take_lock(project, "MEMORY.md")
    local objection = documents.objection(project, move)
    if objection then
      files.report_left(project, move.from, objection)
    else
      files.merge(project, move.from, move.to)
    end
  end
end

---@param project Project
local function move_logs(project)
  local move = earlier.from_pi(project, "session-logs")
  if files.is_movable(project, move.from) then
    local _ <close> = take_lock(project, "session-index")
    if fs.kind(move.from) == "directory" and not files.kind(move.from .. "/.gitignore") then
      archives.prepare_logs_folder(tables.merge(project, { logs_dir = move.to }))
    end
    files.merge(project, move.from, move.to, true)
  end
end

---@param project Project
local function import_memory(project)
  -- A .pi/MEMORY.md that could not be moved still comes first.
  if
    not files.kind(earlier.from_pi(project, "MEMORY.md").from) and omp.memory_to_import(project)
  then
    local _ <close> = take_lock(project, "MEMORY.md")
    local memory = omp.memory_to_import(project)
    if memory and not merging.belongs_to_git(project) then
      failure.check(store.replace(project, project.memory_dir .. "/MEMORY.md", memory))
    end
  end
end

---@param project Project
---@param parent string
local function move_skills(project, parent)
  if files.is_movable(project, parent) and #skills.names_in(parent) > 0 then
    local _ <close> = take_lock(project, "skills")
    for _, name in ipairs(skills.names_in(parent)) do
      skills.move(project, parent .. "/" .. name)
    end
    fs.rmdir(parent) -- refused unless it is empty
  end
end

---@param project Project
local function copy_skills(project)
  local parent = earlier.omp(project) .. "/skills"
  for _, name in ipairs(skills.names_in(parent)) do
    local _ <close> = take_lock(project, "skills")
    skills.copy(project, parent .. "/" .. name)
  end
end

---A step that fails is logged and stops no other.
---@param project Project
---@return boolean complete
function steps.run(project)
  local complete = true
  ---@param step fun(project: Project, argument: string)
  ---@param argument? string
  local function attempt(step, argument)
    local ok, problem = failure.try(step, project, argument)
    if not ok then
      complete = false
      errors.record(project, "migration", problem)
    end
  end

  attempt(remove_abandoned_files, project.memory_dir)
  attempt(remove_abandoned_files, earlier.pi(project))
  attempt(move_document, "MEMORY.md")
  attempt(move_document, "CONTEXT.md")
  attempt(move_logs)
  gather.ensure(project)
  attempt(import_memory)
  attempt(upkeep.on_opening)
  for _, parent in ipairs(earlier.skill_folders(project)) do
    attempt(move_skills, parent)
  end
  attempt(copy_skills)
  fs.rmdir(earlier.pi(project)) -- refused unless it is empty
  return complete
end

return steps
