---@meta core.lock

---Locks shared by threads, processes and running copies of dsh-project-context.
local lock = {}

---@class HeldLock
local HeldLock = {}

---Gives the lock back. Closing or collecting the object does the same; a second call does nothing.
function HeldLock:release() end

---Takes `<target>.lock`, whose folder must exist. This blocks: call it from a background job or a
---command. It is not re-entrant, and others may take over a lock held for more than 30 s.
---
---    local held <close>, problem = lock.acquire(target)
---@param target string
---@param timeout_ms? integer 35,000 by default, which outlasts a dead holder's lock
---@return HeldLock? held
---@return string? message names the lock file
---@return string? code `ETIMEDOUT`, or the system's error name
function lock.acquire(target, timeout_ms) end

return lock
