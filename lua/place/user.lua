-- The folders that Watchkeep keeps for a user, outside any checkout.
local filepath = require("base.filepath")
local uv = require("luv")

local user = {}

-- The format version is part of the path, so an older release never misreads a newer one's files.
local FORMAT = "v1"

---@param variable string
---@param default string under the home folder
---@return string
local function xdg(variable, default)
  local base = os.getenv(variable)
  if not (base and filepath.is_absolute(base)) then
    base = uv.os_homedir() .. "/" .. default
  end
  return base .. "/watchkeep"
end

---@return string
function user.config_dir()
  return xdg("XDG_CONFIG_HOME", ".config")
end

---@return string
function user.state_dir()
  return xdg("XDG_STATE_HOME", ".local/state") .. "/" .. FORMAT
end

---@return string
function user.cache_dir()
  return xdg("XDG_CACHE_HOME", ".cache") .. "/" .. FORMAT
end

---@return string folder that holds the state folder of each project
function user.project_states()
  return user.state_dir() .. "/projects"
end

---@return string folder that holds the cache folder of each project
function user.project_caches()
  return user.cache_dir() .. "/projects"
end

return user
