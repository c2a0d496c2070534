-- Whether git tracks or ignores a path. It needs no watcher, but reads the whole index, which can
-- take milliseconds: ask before a write, not at every check.
local core = require("core.tracking")
local filepath = require("base.filepath")
local fs = require("base.fs")
local true_name = require("base.true_name")
local uv = require("luv")

local tracking = {}

---Links to folders on the way are followed. If `path` is itself a link, the answer is about the
---link, as git's is.
---@param path string absolute; it need not exist
---@return GitTracking? status
---@return string? message
---@return string? code ENOENT outside a repository, ENOTSUP in one that cannot be opened
function tracking.of(path)
  path = true_name.of(path)
  local folder = filepath.parent(path)
  while fs.kind(folder) ~= "directory" and not filepath.is_top(folder) do
    folder = filepath.parent(folder)
  end
  local real, message, code = fs.realpath(folder)
  if not real then
    return nil, message, code
  end
  local stat = uv.fs_lstat(path)
  local relative = assert(filepath.within(path, folder))
  return core.status(real, relative, stat ~= nil and stat.type == "directory")
end

---As `of`, with two differences. What lies in an ignored inner repository is ignored, and in a
---project that is no repository its .gitignore files still count.
---@param root string
---@param path string in the project, with no link on the way to it
---@return GitTracking?, string? message
function tracking.in_project(root, path)
  local relative = assert(filepath.within(path, root))
  if relative == "" then
    return { tracked = true, ignored = false, workdir = root }
  end
  local status, message, code = tracking.of(path)
  if code == "ENOENT" then
    local ignored = core.excludes(root, relative, fs.kind(path) == "directory")
    return { tracked = false, ignored = ignored, workdir = root }
  elseif status and not filepath.within(root, status.workdir) then
    local outer = tracking.in_project(root, status.workdir)
    status.ignored = status.ignored or not outer or outer.ignored
  end
  return status, message
end

---A bare repository or a separate git folder can have any name, so it is known by its contents.
---@param path string
---@return boolean
function tracking.is_git_folder(path)
  if filepath.name(path):lower() == ".git" then
    return true
  elseif not uv.fs_lstat(path .. "/HEAD") then
    return false
  end
  return fs.kind(path .. "/objects") == "directory" or fs.kind(path .. "/commondir") == "file"
end

---@param path string absolute and free of links
---@return boolean
function tracking.is_in_git_folder(path)
  while not tracking.is_git_folder(path) do
    -- A working tree may itself lie in a bare repository.
    if filepath.is_top(path) or uv.fs_lstat(path .. "/.git") then
      return false
    end
    path = filepath.parent(path)
  end
  return true
end

return tracking
