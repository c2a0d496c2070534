-- The worktrees that share a repository.
local checkout = require("place.checkout")
local filepath = require("base.filepath")
local fs = require("base.fs")
local tables = require("base.tables")

local worktrees = {}

---@param common string the git folder that they share
---@return { workdir: string, locked: boolean }[]
function worktrees.listed_in(common)
  local found = {}
  for _, own in ipairs(fs.paths_in(common .. "/worktrees")) do
    local marker = (fs.read(own .. "/gitdir") or ""):match("^[^\r\n]+")
    if marker then
      local workdir = filepath.parent(filepath.normalise(filepath.resolve(own, marker)))
      table.insert(
        found,
        { workdir = fs.real_path(workdir), locked = fs.kind(own .. "/locked") ~= nil }
      )
    end
  end
  return found
end

---@param repository GitRepository
---@return { workdir: string, locked: boolean }[]
function worktrees.linked(repository)
  local _, common = repository:folders()
  return worktrees.listed_in(common)
end

---@param root string of any of them
---@return string[] roots of all that clone's checkouts, that one first; some may be gone
function worktrees.roots(root)
  local roots, git_folder = { root }, checkout.git_folder(root)
  local others = { [checkout.main_of(root)] = true }
  for _, linked in ipairs(git_folder and worktrees.listed_in(git_folder) or {}) do
    others[linked.workdir] = true
  end
  others[root] = nil
  return tables.extend(roots, tables.sorted_keys(others))
end

---@param repository GitRepository
---@param branch string
---@return boolean
function worktrees.another_is_on(repository, branch)
  local own, common = repository:folders()
  local folders = fs.paths_in(common .. "/worktrees")
  if repository:config()["core.bare"] ~= "true" then
    table.insert(folders, common)
  end
  for _, folder in ipairs(folders) do
    if folder ~= own and fs.read(folder .. "/HEAD") == ("ref: refs/heads/%s\n"):format(branch) then
      return true
    end
  end
  return false
end

return worktrees
