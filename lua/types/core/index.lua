---@meta core.index

---What git's index says of one file. A damaged index is read as far as it goes.
---@class core.index
local index = {}

---Whether it holds a conflict.
---@param workdir string the top of a working tree
---@param path string relative to it
---@return boolean
function index.is_unmerged(workdir, path) end

---Whether it has the file as a symbolic link.
---@param workdir string
---@param path string
---@return boolean
function index.is_link(workdir, path) end

return index
