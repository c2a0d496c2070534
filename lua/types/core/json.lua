---@meta core.json

---@class core.json
---@field OBJECT table the metatable of a table that is an object even when it is empty
local json = {}

---Compact, with sorted keys, and always valid UTF-8. A table is a list if it is empty or has a first
---item. Numbers keep every digit, and one that is not finite is `null`.
---@param value any
---@return string
function json.encode(value) end

return json
