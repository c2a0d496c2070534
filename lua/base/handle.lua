-- A descriptor that is closed, and so unlocked, when its `<close>` variable goes out of scope.
local failure = require("base.failure")
local flock = require("core.flock")
local uv = require("luv")

---@class FileHandle
---@field fd integer
local FileHandle = {}
FileHandle.__index = FileHandle

function FileHandle:__close()
  uv.fs_close(self.fd)
end

---Takes the kernel's lock on the file, or throws.
---@param when_held string what to say if another process has it
function FileHandle:lock(when_held)
  local locked, message, code = flock.try(self.fd)
  failure.check(locked, code == "EAGAIN" and when_held or message)
end

local handle = {}

local OWNER_ONLY = tonumber("600", 8)

---A file that this creates is owner-only.
---@param path string
---@param flags string as Node spells them
---@return FileHandle
function handle.open(path, flags)
  return setmetatable({ fd = failure.check(uv.fs_open(path, flags, OWNER_ONLY)) }, FileHandle)
end

return handle
