-- A checkout: the working tree that a project lives in, and the folders that Watchkeep keeps for it.
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local user = require("place.user")

---@class Checkout
---@field root string absolute, with links resolved
---@field memory_dir string
---@field logs_dir string
---@field skills_dir string
---@field policies_dir string
---@field state_dir string outside the checkout; may not exist yet
---@field cache_dir string likewise

local checkout = {}

---@param folder string
---@return string real_path
function checkout.real_folder(folder)
  local real = not folder:find("\0", 1, true) and fs.realpath(folder)
  if not (real and fs.kind(real) == "directory") then
    failure.raise("%s is not a folder; name one that exists", folder)
  end
  return real --[[@as string]]
end

---@param folder string
---@return boolean
local function is_git_top_level(folder)
  local marker = folder .. "/.git"
  if fs.kind(marker) == "directory" then
    return fs.kind(marker .. "/HEAD") ~= nil
  end
  return (fs.read(marker, 8192) or ""):find("^gitdir:") ~= nil -- a worktree or a submodule
end

---Looking for .git needs no libgit2, which costs 7 ms to start and cannot open every kind of
---repository.
---@param folder string with links resolved
---@return string?
function checkout.git_top_level(folder)
  while not is_git_top_level(folder) do
    if filepath.is_top(folder) then
      return nil
    end
    folder = filepath.parent(folder)
  end
  return folder
end

---The git top level above `cwd`, or else `cwd`.
---@param cwd string
---@return string
function checkout.root_of(cwd)
  local start = fs.realpath(cwd) or cwd
  return checkout.git_top_level(start) or start
end

---@param root string
---@return string? own the git folder that the file `.git` names, in a linked worktree or a submodule
---@return string? common that of a linked worktree's repository
local function named_git_folders(root)
  local named = (fs.read(root .. "/.git", 8192) or ""):match("^gitdir:%s*([^\r\n]+)")
  local own = named and filepath.resolve(root, named)
  local common = own and (fs.read(own .. "/commondir", 8192) or ""):match("^[^\r\n]+")
  return own and fs.realpath(own), own and common and fs.realpath(filepath.resolve(own, common))
end

---The main checkout of a linked worktree's repository, or its git folder if it is bare.
---@param root string
---@return string root itself, unless it is a linked worktree
function checkout.main_of(root)
  local _, common = named_git_folders(root)
  if not common then
    return root
  end
  return filepath.name(common) == ".git" and filepath.parent(common) or common
end

---The git folder that all the worktrees of a clone share.
---@param root string
---@return string? folder nil outside git
function checkout.git_folder(root)
  if fs.kind(root .. "/.git/HEAD") then
    return root .. "/.git"
  end
  local own, common = named_git_folders(root)
  return common or own
end

---For what every worktree and branch of a clone shares. No checkout, stash or clean touches it.
---@param root string
---@return string folder it may not exist yet
function checkout.clone_dir(root)
  local git_folder = checkout.git_folder(root)
  if git_folder then
    return git_folder .. "/watchkeep"
  end
  return filepath.join(root, ".agents/memory/local")
end

---@type table<string, string> by root, as every check asks for it
local ids = {}

---@param root string
---@return string
local function id_of(root)
  ids[root] = ids[root] or digest.sha256(filepath.identity(root)):sub(1, 24)
  return ids[root]
end

---@param root string
---@return string
function checkout.state_dir(root)
  return user.project_states() .. "/" .. id_of(root)
end

---@param root string
---@return string
function checkout.policies_dir(root)
  return filepath.join(root, ".agents/policies")
end

---@param root string
---@return Checkout
function checkout.at(root)
  local agents = filepath.join(root, ".agents")
  return {
    root = root,
    memory_dir = agents .. "/memory",
    logs_dir = agents .. "/memory/session-logs",
    skills_dir = agents .. "/skills",
    policies_dir = checkout.policies_dir(root),
    state_dir = checkout.state_dir(root),
    cache_dir = user.project_caches() .. "/" .. id_of(root),
  }
end

---A session opened there is about no project, and `~/.agents` is where hosts look for the user's
---own skills.
---@param root string
---@return boolean is_home or a folder above it
function checkout.is_home(root)
  local home = filepath.home()
  return home ~= nil and filepath.within(fs.real_path(home), root) ~= nil
end

---A repository can set variables for the sessions in it, and so move PATH or the user's folders.
---@param root string
---@param path string
---@return boolean
function checkout.came_with(root, path)
  return not checkout.is_home(root) and filepath.within(fs.real_path(path), root) ~= nil
end

return checkout
