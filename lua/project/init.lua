-- A project: its root, its folders and the settings in force.
local failure = require("base.failure")
local folders = require("project.folders")
local fs = require("base.fs")
local settings = require("settings")
local uv = require("luv")

---Plain data, so it can go to a job. It is a snapshot: open it again to see changed settings.
---@class Project
---@field root string absolute, with links resolved
---@field memory_dir string
---@field logs_dir string
---@field skills_dir string
---@field policies_dir string
---@field state_dir string outside the project; may not exist yet
---@field cache_dir string likewise
---@field settings Settings

local projects = {}

---@param folder string
---@return string real_path
function projects.real_folder(folder)
  local real = not folder:find("\0", 1, true) and uv.fs_realpath(folder)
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

---The git top level above `cwd`, or else `cwd`. Looking for .git needs no libgit2, which costs
---7 ms to start and cannot open every kind of repository.
---@param cwd string
---@return string
function projects.root_of(cwd)
  local start = uv.fs_realpath(cwd) or cwd
  local folder = start
  while not is_git_top_level(folder) do
    if folder == "/" then
      return start
    end
    folder = fs.parent(folder)
  end
  return folder
end

---@param root string
---@return Project
function projects.open(root)
  local agents = (root == "/" and "" or root) .. "/.agents"
  return {
    root = root,
    memory_dir = agents .. "/memory",
    logs_dir = agents .. "/memory/session-logs",
    skills_dir = agents .. "/skills",
    policies_dir = agents .. "/policies",
    state_dir = folders.project_state(root),
    cache_dir = folders.project_cache(root),
    settings = settings.of(root).values,
  }
end

return projects
