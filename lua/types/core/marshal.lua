---@meta core.marshal

---Plain Lua data as bytes, for another thread or process. Unlike JSON it keeps strings that are
---not UTF-8, and tells integers from floats. Metatables are dropped.
local marshal = {}

---Throws on functions, cycles and more than `max_bytes`.
---@param value any
---@param max_bytes? integer
---@return string
function marshal.encode(value, max_bytes) end

---@param bytes string
---@return any
function marshal.decode(bytes) end

return marshal
