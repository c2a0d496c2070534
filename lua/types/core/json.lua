---@meta core.json

---@class core.json
---@field OBJECT table the metatable of a table that is an object even when it is empty
---@field COLUMNS table the metatable of lists by key that are written as one list of objects
local json = {}

---Compact, with sorted keys, and always valid UTF-8. A table is a list if it is empty or has a first
---item. Numbers keep every digit, and one that is not finite is `null`.
---@param value any
---@return string
function json.encode(value) end

return json
