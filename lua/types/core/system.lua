---@meta core.system

---@class core.system
---@field name "linux"|"darwin"|"windows" the system that this binary was built for
local system = {}

return system
