-- Where each scope's memory is stored. Every store is a folder with a MEMORY.md, its journal and its
-- backups, so one reader and one writer serve them all.
local checkout = require("place.checkout")
local filepath = require("base.filepath")
local fs = require("base.fs")
local store = require("place.store")
local tables = require("base.tables")
local user = require("place.user")

---@alias Scope "team"|"local"|"personal"

---A project whose `memory_dir` is the store's folder.
---@class MemoryStore: Project
---@field scope Scope
---@field owner Project whose errors.log it reports to
---@field is_apart boolean it lies outside any checkout, so no clone or download can have brought it

local stores = { SCOPES = { "team", "local", "personal" } }

-- The local store of a folder that is no repository.
local WITHOUT_GIT = ".agents/memory/local/memory"

---@param project Project
---@param scope Scope
---@param folder string
---@param is_apart boolean
---@return MemoryStore
local function at(project, scope, folder, is_apart)
  local own = { scope = scope, memory_dir = folder, owner = project, is_apart = is_apart }
  return tables.merge(project, own)
end

---Whether git's index has a file. Unlike `committed.status`, this does not start libgit2.
---@param root string
---@param path string
---@return boolean
function stores.is_indexed(root, path)
  local name = checkout.git_folder(root) and filepath.within(fs.destination(path) or path, root)
  local index = name and require("core.index").load(root)
  if not (name and index) then
    return false
  end
  local entry = index:find(name)
  index:close()
  return entry ~= nil
end

---@param project Project
---@param root? string of another checkout of the same clone
---@return MemoryStore
function stores.team(project, root)
  if root and root ~= project.root then
    project = tables.merge(project, checkout.at(root))
  end
  return at(project, "team", project.memory_dir, false)
end

---What the folder kept before it became a repository. One that came with a clone is not the user's.
---@param project Project
---@return string? folder
local function left_from_before_git(project)
  local folder = filepath.join(project.main_root, WITHOUT_GIT)
  local paths = fs.paths_in(folder)
  for _, path in ipairs(paths) do
    if not store.check(project, path) or stores.is_indexed(project.main_root, path) then
      return nil
    end
  end
  return paths[1] and folder
end

---@param project Project
---@return MemoryStore
function stores.of_clone(project)
  local folder = checkout.clone_dir(project.root) .. "/memory"
  if folder == filepath.join(project.root, WITHOUT_GIT) then
    return at(project, "local", folder, false)
  end
  local earlier = not fs.kind(folder) and left_from_before_git(project)
  return at(project, "local", earlier or folder, not earlier)
end

---@param project Project
---@return MemoryStore
function stores.personal(project)
  return at(project, "personal", user.config_dir() .. "/memory", true)
end

---Moves the local store into the git folder, once there is one. If that fails it is used where it is.
---@param project Project
function stores.move_into_git(project)
  local own = stores.of_clone(project)
  if not own.is_apart and checkout.git_folder(project.root) then
    local clone_dir = checkout.clone_dir(project.root)
    fs.make_folder(clone_dir)
    fs.rename(own.memory_dir, clone_dir .. "/memory")
  end
end

---Before a write. A store hides what is private from a repository that may form around it: that of
---the project, or of the user's dotfiles.
---@param own MemoryStore
function stores.prepare(own)
  local path = own.memory_dir .. "/.gitignore"
  if own.scope == "personal" and not fs.kind(path) then
    store.replace(own, path, "*\n!MEMORY.md\n")
  elseif own.scope == "local" and not own.is_apart and not fs.kind(path) then
    store.replace(own, path, "*\n")
  end
end

return stores
