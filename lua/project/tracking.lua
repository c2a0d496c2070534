-- Whether git tracks or ignores a path. It needs no watcher, but starts libgit2 and reads the whole
-- index, which takes milliseconds: ask before a write, not at every check.
local core = require("core.tracking")
local fs = require("base.fs")
local uv = require("luv")

local tracking = {}

---Links to folders on the way are followed. If `path` is itself a link, the answer is about the
---link, as git's is.
---@param path string absolute; it need not exist
---@return GitTracking? status
---@return string? message
---@return string? code ENOENT outside a repository, ENOTSUP in one that cannot be opened
function tracking.of(path)
  local folder = fs.parent(path)
  while fs.kind(folder) ~= "directory" do
    folder = fs.parent(folder)
  end
  local real, message, code = uv.fs_realpath(folder)
  if not real then
    return nil, message, code
  end
  local stat = uv.fs_lstat(path)
  local relative = assert(fs.within(path, folder))
  return core.status(real, relative, stat ~= nil and stat.type == "directory")
end

return tracking
