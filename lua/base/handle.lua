-- A descriptor that is closed, and so unlocked, when its `<close>` variable goes out of scope.
local failure = require("base.failure")
local files = require("core.files")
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

---A file that this creates is owner-only.
---@param path string
---@param flags "r"|"r+"|"a+"|"wx" as Node spells them
---@return FileHandle
function handle.open(path, flags)
  return setmetatable({ fd = failure.check(files.open(path, flags)) }, FileHandle)
end

return handle
