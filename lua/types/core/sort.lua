---@meta core.sort

---@class core.sort
local sort = {}

---A new list, in the order of the bytes of one member. Equal items keep their order.
---@generic T: table
---@param list T[]
---@param key string of a member that is a string in every item
---@return T[]
function sort.by_text(list, key) end

return sort
