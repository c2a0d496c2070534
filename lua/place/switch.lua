-- Whether a user has switched Watchkeep off for a project. That is theirs alone, so it is kept in
-- their state folder and not in the checkout.
local checkout = require("place.checkout")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local state = require("place.state")

local switch = {}

---@type table<string, string> by root, as every hook asks
local markers = {}

---One switch serves all the worktrees of a repository, since hosts make new ones as they work.
---@param root string
---@return string
local function marker_of(root)
  markers[root] = markers[root] or checkout.state_dir(checkout.main_of(root)) .. "/off.json"
  return markers[root]
end

---@param root string
---@return boolean
function switch.is_off(root)
  return fs.kind(marker_of(root)) ~= nil
end

---@param root string
---@param is_off boolean
function switch.set(root, is_off)
  if is_off then
    failure.check(state.write(marker_of(root), { root = root }))
  elseif switch.is_off(root) then
    failure.check(fs.remove(marker_of(root)))
  end
end

---A session opened there is about no project, and `~/.agents` is where hosts look for the user's
---own skills.
---@param root string
---@return boolean is_home or a folder above it
function switch.is_home(root)
  local home = filepath.home()
  return home ~= nil and filepath.within(fs.real_path(home), root) ~= nil
end

---A repository can set variables for the sessions in it, and so move PATH or the user's folders.
---@param root string
---@param path string
---@return boolean
function switch.came_with(root, path)
  return not switch.is_home(root) and filepath.within(fs.real_path(path), root) ~= nil
end

return switch
