-- Keeps our private files out of git's sight without giving git anything new to see. A .gitignore
-- comes and goes with its branch, and an untracked one stops a checkout, so a clone is told in its
-- info/exclude. A failure here stops no write.
local checkout = require("place.checkout")
local fs = require("base.fs")
local git_info = require("place.git_info")
local ignore_file = require("place.ignore_file")
local links = require("place.links")
local log = require("base.log")

local ignoring = {}

local WARN_EVERY_MS = 600000
local IGNORE_ITSELF = "/.gitignore\n"

---@param project Project
---@return string
local function gitignore_path(project)
  return project.memory_dir .. "/.gitignore"
end

---@param project Project
---@param path string
---@return boolean
local function is_tracked(project, path)
  return require("place.repository.committed").status(project, path) == "tracked"
end

---One that git tracks is the team's, and is left as it is.
---@param project Project
---@param is_unseen boolean a new one also ignores itself
local function complete_gitignore(project, is_unseen)
  local path = gitignore_path(project)
  local refusal = links.refusal(project, path)
  if refusal then
    return log.rarely(path, WARN_EVERY_MS, "git may see private files: %s", links.describe(refusal))
  end
  local content, message, code = fs.read(path, ignore_file.MAX_BYTES)
  if not content and code ~= "ENOENT" then
    return log.rarely(path, WARN_EVERY_MS, "git may see private files: %s", message)
  end
  local completed = ignore_file.completed(content)
  if completed and not is_tracked(project, path) then
    fs.replace(path, completed .. (is_unseen and not content and IGNORE_ITSELF or ""))
  end
end

---Before anything is written in the memory folder, which exists.
---@param project Project
function ignoring.ensure(project)
  local git_folder = checkout.git_folder(project.root)
  if not git_folder then
    return complete_gitignore(project, false) -- for when the folder becomes a repository
  end
  local is_linked = fs.realpath(project.memory_dir) ~= project.memory_dir
  if not git_info.change(git_folder, "exclude", ignore_file.completed_excludes) or is_linked then
    complete_gitignore(project, is_tracked(project, project.memory_dir .. "/MEMORY.md"))
  end
end

---A change to MEMORY.md gets a .gitignore to be committed with it, for teammates whose release or
---plugin has only that.
---@param project Project
function ignoring.accompany_memory(project)
  complete_gitignore(project, false)
end

return ignoring
