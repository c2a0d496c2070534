-- Other programs' config files, read so that they can be edited and otherwise stay as they are.
local failure = require("base.failure")
local fs = require("base.fs")

local document = {}

---@param file string
---@return string? source nil if there is no such file
function document.read(file)
  local source, message, code = fs.read(file)
  if fs.is_absence(code) then
    return nil
  end
  return (failure.check(source, message))
end

---Throws a failure that names the place, if it cannot be parsed. A blank source holds nothing.
---@param file string
---@param format "json"|"toml"
---@param source string?
---@param emptied? table<string, string> see document/json.lua
---@return Document
function document.parse(file, format, source, emptied)
  return require("document." .. format).open(file, source or "", emptied)
end

---@param file string it need not exist
---@param format "json"|"toml"
---@return Document
function document.open(file, format)
  return document.parse(file, format, document.read(file))
end

return document
