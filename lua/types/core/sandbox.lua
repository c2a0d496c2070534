---@meta core.sandbox
-- For the worker process. Passing a limit ends it, with a last reply of "!time\0" or "!memory\0"
-- followed by "<line> <source>\0" for each function on the stack, the innermost first. Inside a C
-- function only the script that made the call is named, if its file's path is absolute and it was
-- among the first 25,000 calls.

---@class core.sandbox
local sandbox = {}

---Call it first, and once.
---@return true?, string? message if it failed, and no script may run
function sandbox.enter() end

---@param ms integer of processor time, from now until the reply
function sandbox.limit_time(ms) end

---@param bytes integer on top of what is in use, until the reply
function sandbox.limit_memory(bytes) end

---Waits for a request. Ends the process when the engine has gone.
---@return string
function sandbox.receive() end

---@param reply string
function sandbox.reply(reply) end

return sandbox
