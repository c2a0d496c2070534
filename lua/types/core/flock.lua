---@meta core.flock

---The kernel's advisory lock. It never goes stale: it lasts until its descriptor is closed.
local flock = {}

---Takes an open file's exclusive lock, without waiting.
---@param fd integer open for reading: Windows locks no file that is open only for appending
---@return true?, string? message, string? code `EAGAIN` if another holds it
function flock.try(fd) end

return flock
