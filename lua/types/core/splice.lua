---@meta core.splice

---Copies a log with some of its bytes replaced, in constant memory. Of a zstd log, only the frames
---that hold such bytes are packed anew, with checksums; a torn one stays torn. All of this blocks.
local splice = {}

---@class Splice
local Splice = {}

---Places count unpacked bytes from 0, and must come in order.
---@param offset integer
---@param length integer at least 1
---@param text string
---@return true?, string? message
function Splice:replace(offset, length, text) end

---Copies the rest. The output is neither synced nor closed.
---@return true?, string? message
function Splice:finish() end

---    local copy <close>, problem = splice.open(path, "zstd", fd)
---@param path string a regular file
---@param format "plain"|"zstd"
---@param output integer the descriptor of an empty file
---@return Splice?, string? message
function splice.open(path, format, output) end

return splice
