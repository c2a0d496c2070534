-- What git holds of a file in the project. Links are followed. Each call takes milliseconds.
local fs = require("base.fs")
local git = require("core.git")
local tracking = require("core.tracking")
local unmerged = require("core.unmerged")
local uv = require("luv")

local committed = {}

local REFLOG_ENTRIES = 200

---@param path string
---@return string
local function with_real_folder(path)
  return (uv.fs_realpath(fs.parent(path)) or fs.parent(path)) .. "/" .. fs.name(path)
end

---@param path string
---@return string
local function followed(path)
  return uv.fs_realpath(path) or with_real_folder(path)
end

---The folders whose repositories may hold a file: the project, and a submodule on the way to it.
---@param project Project
---@param real string
---@return string[]
local function folders_above(project, real)
  local folders = {}
  for _, folder in ipairs({ project.root, fs.parent(real) }) do
    if fs.within(real, folder) and fs.kind(folder) == "directory" then
      table.insert(folders, folder)
    end
  end
  return folders
end

---Gives the first answer of a repository that may hold the file.
---@generic T
---@param project Project
---@param path string
---@param question fun(repository: GitRepository, relative: string): T?
---@return T?
local function ask(project, path, question)
  local real, asked = followed(path), nil
  for _, folder in ipairs(folders_above(project, real)) do
    local repository <close> = git.open(folder)
    if repository and repository:workdir() ~= asked then
      asked = repository:workdir()
      local relative = fs.within(real, asked)
      local answer = relative and question(repository, relative)
      if answer then
        return answer
      end
    end
  end
  return nil
end

---@param project Project
---@param path string
---@return string? content
function committed.at_head(project, path)
  return ask(project, path, function(repository, relative)
    return (repository:file_at_head(relative))
  end)
end

---The file's contents wherever HEAD has lately been.
---@param project Project
---@param path string
---@return string[]
function committed.versions(project, path)
  return ask(project, path, function(repository, relative)
    local versions = repository:file_versions(relative, REFLOG_ENTRIES) or {}
    return versions[1] and versions
  end) or {}
end

---Whether a merge, a rebase or a stash has left the file for someone to resolve.
---@param project Project
---@param path string
---@return boolean
function committed.is_unmerged(project, path)
  return ask(project, path, function(repository, relative)
    return unmerged.has(repository:workdir(), relative)
  end) == true
end

---@alias GitStatus "tracked"|"untracked"|"no repository"|"unknown"

---@param project Project
---@param real string
---@return GitStatus
local function status_in_index(project, real)
  local status = "no repository"
  for _, folder in ipairs(folders_above(project, real)) do
    local found, _, code = tracking.status(folder, assert(fs.within(real, folder)), false)
    if found and found.tracked then
      return "tracked"
    elseif code == "ENOTSUP" then
      return "unknown"
    elseif found then
      status = "untracked"
    end
  end
  return status
end

---A file is tracked if the index or HEAD has it, or the index has the link that it is.
---@param project Project
---@param path string it need not exist
---@return GitStatus
function committed.status(project, path)
  if uv.fs_readlink(path) and status_in_index(project, with_real_folder(path)) == "tracked" then
    return "tracked"
  end
  local status = status_in_index(project, followed(path))
  if status == "untracked" and committed.at_head(project, path) then
    return "tracked"
  end
  return status
end

return committed
