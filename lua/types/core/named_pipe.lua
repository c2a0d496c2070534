---@meta core.named_pipe

---A pipe of Windows that only our own user can open, and only from this machine.
---@class core.named_pipe
local named_pipe = {}

---@param name string
---@param on_client fun(fd: integer) for `pipe:open`
---@return fun()? stop, string? message, string? code EADDRINUSE if the name is taken
function named_pipe.listen(name, on_client) end

---Never waits.
---@param name string
---@return integer? fd, string? message, string? code EACCES if the pipe is another user's
function named_pipe.connect(name) end

return named_pipe
