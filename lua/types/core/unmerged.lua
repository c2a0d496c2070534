---@meta core.unmerged

---@class core.unmerged
local unmerged = {}

---Whether the index holds a conflict for a file. A damaged one is read as far as it goes.
---@param workdir string the top of a working tree
---@param path string relative to it
---@return boolean
function unmerged.has(workdir, path) end

return unmerged
