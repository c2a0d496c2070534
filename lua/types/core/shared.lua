---@meta core.shared
-- Strings that every Lua state of this process can see, a job's included.

---@class core.shared
local shared = {}

---@param key string
---@return string?
function shared.get(key) end

---@param key string
---@param value string
function shared.set(key, value) end

return shared
