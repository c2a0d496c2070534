---@meta core.thread

---@class core.thread
local thread = {}

---On a new thread and in a new Lua state, calls the function that `module` returns with `input`.
---@param module string
---@param input string
---@param on_finished fun(ok: boolean, output: string) gets the returned string, or the error
---@return true?, string? message, string? code
function thread.start(module, input, on_finished) end

return thread
