---@meta core.worker

---It ends when it is collected, when its Lua state closes, or when the process exits.
---@class WorkerProcess
local WorkerProcess = {}

---Blocks until the reply, unless given `on_done`, which gets the results instead. One exchange at a
---time. On any failure the worker has been stopped.
---@param request string
---@param timeout_ms integer
---@param on_done? function called from the event loop, or at once if the reply takes under a millisecond
---@return string? reply, string? message, string? code ETIMEDOUT, or EPIPE if it had ended
function WorkerProcess:exchange(request, timeout_ms, on_done) end

function WorkerProcess:stop() end

---@class core.worker
local worker = {}

---@param command string the `watchkeep` command that it runs
---@return WorkerProcess?, string? message, string? code
function worker.start(command) end

return worker
