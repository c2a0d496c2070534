-- The folders that Watchkeep keeps for a user, outside any checkout.
local failure = require("base.failure")
local filepath = require("base.filepath")
local system = require("base.system")

local user = {}

-- The format version is part of the path, so an older release never misreads a newer one's files.
local FORMAT = "v1"

---@class UserFolder
---@field xdg string the variable that moves it, on every system
---@field posix string its place under the home folder
---@field windows { variable: string, default: string, inner: string }

---@type table<string, UserFolder>
local FOLDERS = {
  config = {
    xdg = "XDG_CONFIG_HOME",
    posix = ".config",
    windows = { variable = "APPDATA", default = "AppData/Roaming", inner = "" },
  },
  state = {
    xdg = "XDG_STATE_HOME",
    posix = ".local/state",
    windows = { variable = "LOCALAPPDATA", default = "AppData/Local", inner = "/state" },
  },
  data = {
    xdg = "XDG_DATA_HOME",
    posix = ".local/share",
    windows = { variable = "LOCALAPPDATA", default = "AppData/Local", inner = "" },
  },
  cache = {
    xdg = "XDG_CACHE_HOME",
    posix = ".cache",
    windows = { variable = "LOCALAPPDATA", default = "AppData/Local", inner = "/cache" },
  },
}

---@param variable string
---@return string? folder if the variable holds an absolute path
local function named_by(variable)
  local folder = filepath.from_variable(variable)
  return folder and filepath.is_absolute(folder) and folder or nil
end

---@param folder UserFolder
---@return string
local function locate(folder)
  local base = named_by(folder.xdg)
  if base then
    return base .. "/watchkeep"
  elseif system.name ~= "windows" then
    return ("%s/%s/watchkeep"):format(failure.check(filepath.home()), folder.posix)
  end
  local windows = folder.windows
  base = named_by(windows.variable) or failure.check(filepath.home()) .. "/" .. windows.default
  return base .. "/watchkeep" .. windows.inner
end

---@return string
function user.config_dir()
  return locate(FOLDERS.config)
end

---@return string
function user.state_dir()
  return locate(FOLDERS.state) .. "/" .. FORMAT
end

---Hosts' configs name a file in it, so its path has no version.
---@return string
function user.data_dir()
  return locate(FOLDERS.data)
end

---@return string
function user.cache_dir()
  return locate(FOLDERS.cache) .. "/" .. FORMAT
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
