---@meta core.host_lock

---It is held until it is closed, as a `<close>` variable.
---@class HostLock

---The lock that a host takes on a path while it has a session open.
local host_lock = {}

---Does not wait.
---@param path string of the lock's file, which is never made; Windows needs none
---@param prefix string starts the name of the semaphore that stands for it on Windows
---@return HostLock?, string? message, string? code `EAGAIN` if another holds it
function host_lock.take(path, prefix) end

return host_lock
