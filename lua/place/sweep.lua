-- Keeps the state and cache folders bounded as projects come and go.
local clock = require("base.clock")
local fs = require("base.fs")
local state = require("place.state")
local user = require("place.user")

local sweep = {}

local UNUSED_MS = 90 * 24 * 60 * 60 * 1000

---@param folder string
---@return boolean
local function is_unused(folder)
  local latest = fs.modified_at(folder) or 0
  for _, name in ipairs(fs.list(folder)) do
    latest = math.max(latest, fs.modified_at(folder .. "/" .. name) or 0)
  end
  return clock.now() - latest > UNUSED_MS
end

---@param parent string
---@param may_go fun(folder: string): boolean
local function remove_unused(parent, may_go)
  for _, name in ipairs(fs.list(parent)) do
    local folder = parent .. "/" .. name
    if is_unused(folder) and may_go(folder) then
      fs.remove(folder)
    end
  end
end

---A cache can always be rebuilt. State goes only when its project is known to be gone.
function sweep.run()
  remove_unused(user.cache_dir() .. "/projects", function()
    return true
  end)
  remove_unused(user.state_dir() .. "/projects", function(folder)
    local root = (state.read(folder .. "/host-settings.json") or {}).root
    return root ~= nil and fs.kind(root) == nil
  end)
end

return sweep
