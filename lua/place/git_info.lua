-- The files in a git folder's info/, whose rules hold on every branch and in every worktree.
local filepath = require("base.filepath")
local fs = require("base.fs")
local uv = require("luv")

local git_info = {}

local MAX_BYTES = 1024 * 1024

---@param git_folder string
---@param name "exclude"|"attributes"
---@param change fun(content: string): string? nil leaves the file as it is
---@return boolean done
function git_info.change(git_folder, name, change)
  local path = ("%s/info/%s"):format(git_folder, name)
  local content, _, code = fs.read(path, MAX_BYTES)
  if not (content or code == "ENOENT") then
    return false
  end
  local changed = change(content or "")
  if not changed then
    return true
  elseif uv.fs_readlink(path) or uv.fs_readlink(filepath.parent(path)) then
    return false -- it leads to a file that is not this clone's alone
  end
  return fs.make_folder(filepath.parent(path)) ~= nil and fs.replace(path, changed) ~= nil
end

return git_info
