-- A checkout: the working tree that a project lives in, and the folders that Watchkeep keeps for it.
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local tables = require("base.tables")
local text = require("base.text")
local user = require("place.user")

---@class Checkout
---@field root string absolute, with links resolved
---@field main_root string see `checkout.main_of`
---@field memory_dir string
---@field logs_dir string in a linked worktree, the main checkout's
---@field skills_dir string
---@field policies_dir string
---@field state_dir string outside the checkout; may not exist yet
---@field cache_dir string likewise

local checkout = {}

local MAX_RULES_BYTES = 65536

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
  local own = named and fs.realpath(filepath.resolve(root, named))
  local pointer = own and (fs.read(own .. "/commondir", 8192) or ""):match("^[^\r\n]+")
  local common = own and pointer and fs.realpath(filepath.resolve(own, pointer))
  -- An unpacked folder can name any repository, but cannot be listed in it.
  if own and common and filepath.parent(own) == common .. "/worktrees" then
    return own, common
  end
  return own, nil
end

---@param git_folder string
---@return string? root of the checkout that its config names, as a submodule's does
local function configured_checkout(git_folder)
  local config = fs.read(git_folder .. "/config") or ""
  local named = config:match('\n%s*worktree%s*=%s*"?([^"\r\n]+)')
  local root = named and fs.realpath(filepath.resolve(git_folder, named))
  return root and named_git_folders(root) == git_folder and root or nil
end

---@type table<string, string> by root: a worktree can be removed before its session has ended
local last_mains = {}

---The main checkout of a linked worktree's repository, or its git folder if it is bare.
---@param root string
---@return string root itself, unless it is a linked worktree whose repository is still there
function checkout.main_of(root)
  local _, common = named_git_folders(root)
  if not common then
    return last_mains[root] and not fs.kind(root) and last_mains[root] or root
  elseif filepath.name(common) == ".git" then
    last_mains[root] = filepath.parent(common)
  else
    last_mains[root] = configured_checkout(common) or common
  end
  return last_mains[root]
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

---The git folder of one worktree, which is removed with it.
---@param root string
---@return string? folder nil unless `.git` is a file
function checkout.own_git_folder(root)
  return (named_git_folders(root))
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
---@return string folder where a main checkout keeps its archives, and 1.0.0 kept any checkout's
function checkout.own_logs_dir(root)
  return filepath.join(root, ".agents/memory/session-logs")
end

---A team does that by taking the `*` out of their folder's .gitignore.
---@param root string
---@return boolean
local function commits_archives(root)
  local rules = fs.read(checkout.own_logs_dir(root) .. "/.gitignore", MAX_RULES_BYTES)
  return rules ~= nil and not ("\n" .. text.clean(rules) .. "\n"):find("\n/?%*%s*\n")
end

---@param root string
---@return Checkout
function checkout.at(root)
  local agents, main_root = filepath.join(root, ".agents"), checkout.main_of(root)
  local is_shared = main_root ~= root and not commits_archives(root)
  return {
    root = root,
    main_root = main_root,
    memory_dir = agents .. "/memory",
    logs_dir = checkout.own_logs_dir(is_shared and main_root or root),
    skills_dir = agents .. "/skills",
    policies_dir = checkout.policies_dir(root),
    state_dir = checkout.state_dir(root),
    cache_dir = user.project_caches() .. "/" .. id_of(root),
  }
end

---@type table<Project, Project>
local mains = setmetatable({}, { __mode = "k" })

---The main checkout, with the settings of `project`.
---@param project Project
---@return Project project itself, unless it is a linked worktree
function checkout.main(project)
  if project.main_root == project.root then
    return project
  end
  mains[project] = mains[project] or tables.merge(project, checkout.at(project.main_root))
  return mains[project]
end

---@param project Project
---@param path string
---@return Project? holder the project or its main checkout; nil if the path lies in neither
function checkout.holder_of(project, path)
  if filepath.within(path, filepath.join(project.main_root, ".agents")) then
    return checkout.main(project)
  end
  return filepath.within(path, project.root) and project or nil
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
