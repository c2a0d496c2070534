---@meta core.path

---How this system spells a path. On Windows the engine's absolute paths are `C:/dir/file` and
---`//server/share/dir/file`, and a top folder is `C:/` or `//server/share/`.
local path = {}

---The engine's spelling. A relative path stays relative, and ".", ".." and links stay in.
---@param spelt string as an argument, a variable, a client or libuv gave it
---@return string
function path.from_outside(spelt) end

---The absolute path with no link in it, in the engine's spelling.
---@param name string
---@return string?, string? message, string? code
function path.real(name) end

---This process's working folder.
---@return string?, string? message, string? code
function path.cwd() end

---The user's home folder.
---@return string?, string? message, string? code
function path.home() end

---The running binary.
---@return string?, string? message, string? code
function path.program() end

return path
