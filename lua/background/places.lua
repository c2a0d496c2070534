-- Where the background engine listens, and where it keeps its files.
local socket = require("server.socket")
local user = require("place.user")

local places = {}

---@return string
function places.address()
  return socket.default_address("hooks")
end

---@return string
function places.folder()
  return user.state_dir() .. "/background"
end

---@param name "engine.json"|"engine.log"|"start.lock"|"silence.json"|"warned"
---@return string
function places.file(name)
  return places.folder() .. "/" .. name
end

return places
