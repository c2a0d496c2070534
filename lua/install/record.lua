-- What `install` must remember: where the copy came from, and how to give each config back as it was.
local failure = require("base.failure")
local state = require("place.state")
local user = require("place.user")

---@class InstallRecord
---@field origin? CopyOrigin
---@field configs table<string, ConfigRecord> by path

---@class CopyOrigin the binary that the copy was made from
---@field path string
---@field stamp? string
---@field owner? integer
---@field version string

---@class ConfigRecord
---@field emptied table<string, string> see document/json.lua
---@field blank? string the file's text, if that was only white space
---@field created? boolean there was no file
---@field created_folder? boolean nor the folder that holds it

local record = {}

---@return string
function record.path()
  return user.data_dir() .. "/installed.json"
end

---@return InstallRecord
function record.read()
  local stored = state.read(record.path()) or {}
  return { origin = stored.origin, configs = stored.configs or {} }
end

---@param change fun(stored: InstallRecord)
function record.update(change)
  local stored = record.read()
  change(stored)
  failure.check(state.write(record.path(), stored))
end

---Held around any change, so that two installs take turns. It lies beside the folder, which
---`uninstall` removes.
---@return HeldLock
function record.lock()
  return (failure.check(state.lock(user.data_dir())))
end

return record
