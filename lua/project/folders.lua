-- The folders outside any project.
local digest = require("core.digest")
local fs = require("base.fs")
local uv = require("luv")

local folders = {}

-- The format version is part of the path, so an older release never misreads a newer one's files.
local FORMAT = "v1"

---@param variable string
---@param default string under the home folder
---@return string
local function xdg(variable, default)
  local base = os.getenv(variable)
  if not (base and base:sub(1, 1) == "/") then
    base = uv.os_homedir() .. "/" .. default
  end
  return base .. "/watchkeep"
end

---@return string
function folders.config()
  return xdg("XDG_CONFIG_HOME", ".config")
end

---@return string
function folders.state()
  return xdg("XDG_STATE_HOME", ".local/state") .. "/" .. FORMAT
end

---@return string
function folders.cache()
  return xdg("XDG_CACHE_HOME", ".cache") .. "/" .. FORMAT
end

---The home of DeepSeek Harness, found as it does.
---@return string
function folders.dsh_home()
  local home = os.getenv("DSH_HOME") or ""
  return fs.expand_home(home:find("%S") and home or "~/.dsh")
end

---@type table<string, string> by root, as every check asks for it
local subfolders = {}

---@param root string
---@return string
local function subfolder(root)
  subfolders[root] = subfolders[root] or ("/projects/" .. digest.sha256(root):sub(1, 24))
  return subfolders[root]
end

---@param root string
---@return string
function folders.project_state(root)
  return folders.state() .. subfolder(root)
end

---@param root string
---@return string
function folders.project_cache(root)
  return folders.cache() .. subfolder(root)
end

return folders
