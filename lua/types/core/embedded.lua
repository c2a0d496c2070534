---@meta core.embedded
-- The files of lua/ and policies/ as they were at build time.

---@class core.embedded
---@field version string
local embedded = {}

---@param path string such as "policies/notice.lua"
---@return string? source only of a file in policies/, lua/script/ or lua/redact/
function embedded.read(path) end

---@param path string
---@return string? code for `load`, with its line numbers
function embedded.bytecode(path) end

---@return string[] sorted
function embedded.paths() end

return embedded
