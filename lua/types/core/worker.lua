---@meta core.worker
-- This Lua state's worker process. It ends when the state closes or the process exits.

---@class core.worker
local worker = {}

---@param command string the `watchkeep` command that it runs
---@return true?, string? message, string? code
function worker.start(command) end

function worker.stop() end

---@return boolean
function worker.is_running() end

---Blocks until the reply. On any failure the worker has been killed.
---@param request string
---@param timeout_ms integer
---@return string? reply, string? message, string? code ETIMEDOUT, or EPIPE if it had ended
function worker.exchange(request, timeout_ms) end

return worker
