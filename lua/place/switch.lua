-- Whether a user has switched Watchkeep off for a project. That is theirs alone, so it is kept in
-- their state folder and not in the checkout.
local checkout = require("place.checkout")
local failure = require("base.failure")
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

return switch
