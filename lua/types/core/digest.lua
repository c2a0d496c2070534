---@meta core.digest

---@class core.digest
local digest = {}

---@param data string
---@return string hex
function digest.sha256(data) end

---A random UUID. Its first eight characters are hex digits.
---@return string
function digest.uuid() end

return digest
