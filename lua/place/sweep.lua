-- Keeps the state and cache folders bounded as projects come and go.
local clock = require("base.clock")
local descent = require("place.descent")
local fs = require("base.fs")
local state = require("place.state")
local user = require("place.user")

local sweep = {}

local UNUSED_MS = 90 * 24 * 60 * 60 * 1000

---@param folder string
---@return boolean
local function is_unused(folder)
  local latest = fs.modified_at(folder) or 0
  for _, path in ipairs(fs.paths_in(folder)) do
    latest = math.max(latest, fs.modified_at(path) or 0)
  end
  return clock.now() - latest > UNUSED_MS
end

---@param state_dir string a project's
---@return boolean
local function is_of_lost_project(state_dir)
  local note = state.read(state_dir .. "/host-settings.json")
    or state.read(state_dir .. "/checkout.json") -- sessions have only written there from outside
  local root = note and note.root
  return root ~= nil and fs.kind(root) == nil
end

---A cache can always be rebuilt. State goes only when its project is known to be gone.
function sweep.run()
  descent.prune()
  for _, folder in ipairs(fs.paths_in(user.project_caches())) do
    if is_unused(folder) then
      fs.remove(folder)
    end
  end
  for _, folder in ipairs(fs.paths_in(user.project_states())) do
    if is_unused(folder) and is_of_lost_project(folder) then
      fs.remove(folder)
    end
  end
end

return sweep
