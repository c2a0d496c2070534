---@meta core.sort

---@class core.sort
local sort = {}

---@param map table<string, any>
---@return string[] keys in the order of their bytes
function sort.keys(map) end

return sort
