---@meta core.windows_path

---@class core.windows_path
local windows_path = {}

---With forward slashes, an upper-case drive and no `\\?\`. A relative path stays relative.
---@param path string
---@return string
function windows_path.respell(path) end

---@param path string respelt
---@return string volume the `C:` or `//server/share` that it begins with, or ""
function windows_path.volume(path) end

return windows_path
