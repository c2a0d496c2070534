-- What git holds of a file in the project: its versions, and whether it has any. Links are
-- followed. Each call takes milliseconds.
local filepath = require("base.filepath")
local fs = require("base.fs")
local git = require("core.git")
local index = require("core.index")
local tracking = require("place.repository.tracking")
local uv = require("luv")

local committed = {}

local REFLOG_ENTRIES = 200

---@param path string it need not exist
---@return string
local function followed(path)
  return fs.destination(path) or path
end

---Gives the first answer of a repository that may hold the file: the project's, or a submodule.
---@generic T
---@param project Project
---@param path string
---@param question fun(repository: GitRepository, relative: string): T?
---@return T?
local function ask(project, path, question)
  local real, asked = followed(path), nil
  for _, folder in ipairs({ project.root, filepath.parent(real) }) do
    local repository <close> = git.open(folder)
    if repository and repository:workdir() ~= asked then
      asked = repository:workdir()
      local relative = filepath.within(real, asked)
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
    return index.is_unmerged(repository:workdir(), relative)
  end) == true
end

---@alias GitStatus "tracked"|"untracked"|"no repository"|"unknown"

---A file is tracked if the index or HEAD has it, or the index has the link that it is.
---@param project Project
---@param path string it need not exist
---@return GitStatus
function committed.status(project, path)
  if uv.fs_readlink(path) and (tracking.of(path) or {}).tracked then
    return "tracked"
  end
  local in_index, _, code = tracking.of(followed(path))
  if (in_index and in_index.tracked) or committed.at_head(project, path) then
    return "tracked"
  elseif in_index then
    return "untracked"
  end
  return code == "ENOENT" and "no repository" or "unknown"
end

return committed
