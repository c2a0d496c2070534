-- Where a clone's skills and candidates lie: in each of its checkouts, and on a shelf that they all
-- share and git does not see. Each is given as a project, so that `place.store` guards it.
local checkout = require("place.checkout")
local failure = require("base.failure")
local fs = require("base.fs")
local state = require("place.state")
local tables = require("base.tables")
local worktrees = require("place.repository.worktrees")

local homes = {}

---@param root string
---@return string? folder with links resolved
local function git_folder_of(root)
  local folder = checkout.git_folder(root)
  return folder and fs.real_path(folder)
end

---@param project Project
---@return Project[] worktrees the linked ones that are on disk
function homes.linked(project)
  local git_folder = git_folder_of(project.root)
  return tables.filter_map(git_folder and worktrees.listed_in(git_folder) or {}, function(worktree)
    if git_folder_of(worktree.workdir) ~= git_folder then
      return nil
    end
    return tables.merge(project, checkout.at(worktree.workdir))
  end)
end

---@param project Project
---@return Project
function homes.shelf(project)
  local git_folder, clone_dir = git_folder_of(project.root), checkout.clone_dir(project.root)
  local folder = (git_folder and fs.in_real_folder(clone_dir) or clone_dir) .. "/skills"
  return tables.merge(project, {
    root = git_folder or project.root,
    main_root = git_folder or project.root,
    memory_dir = folder,
    skills_dir = folder .. "/shared",
  })
end

---@param project Project
---@return Project home of what is learned there, which must outlast a linked worktree
function homes.for_new(project)
  if project.main_root == project.root then
    return project
  end
  return homes.shelf(project)
end

---@param project Project
---@param name string
---@return string path for rejections or counts, which stay out of a project that has no git folder
function homes.record_path(project, name)
  local folder = checkout.git_folder(project.root) and checkout.clone_dir(project.root)
  return ("%s/skills/%s"):format(folder or project.state_dir, name)
end

---@param project Project
---@param home Project
---@return string path of the record of how its skills last stood, which goes with a linked worktree
function homes.looks_path(project, home)
  if home.root ~= home.main_root then
    return failure.check(checkout.own_git_folder(home.root), home.root .. " has been removed")
      .. "/watchkeep/skill-looks.json"
  end
  local is_shelf = home.skills_dir == homes.shelf(project).skills_dir
  return homes.record_path(project, is_shelf and "shared-looks.json" or "main-looks.json")
end

---Keeps the checkouts of a clone from changing its skills at once. It may wait.
---@param project Project
---@return HeldLock
function homes.lock(project)
  return failure.check(state.lock(homes.record_path(project, "library")))
end

---Costs a few stats.
---@param project Project
---@return boolean shared the clone has linked worktrees, or skills that one has left
function homes.are_several(project)
  local git_folder = checkout.git_folder(project.root)
  if not git_folder then
    return false
  end
  return (fs.kind(git_folder .. "/worktrees") or fs.kind(homes.shelf(project).skills_dir)) ~= nil
end

return homes
