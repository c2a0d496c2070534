---@meta core.sort

---@class core.sort
local sort = {}

---Gives both lists anew, in the order of the texts' bytes. Equal texts keep their order.
---@generic T
---@param texts string[]
---@param items T[] one for each text
---@return string[] texts
---@return T[] items
function sort.together(texts, items) end

return sort
