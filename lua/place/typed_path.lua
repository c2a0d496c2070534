-- A file of a project, as a person names it and as it is named to them.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")

local typed_path = {}

---@param path string absolute
---@return string
local function located(path)
  return filepath.normalise(fs.in_real_folder(path))
end

---It is seen from the current folder. Only if neither that nor the path is in the project, as can
---be with --project, is it seen from the project's root.
---@param root string
---@param typed string
---@return string path absolute; it need not exist, and may be a link
function typed_path.resolve(root, typed)
  if typed == "" or typed:find("\0", 1, true) then
    failure.usage("PATH must name a file or a folder")
  end
  local given, here = filepath.from_argument(typed), fs.real_path(filepath.absolute("."))
  local path = located(filepath.resolve(here, given))
  if filepath.within(here, root) or filepath.within(fs.real_path(path), root) then
    return path
  end
  return located(filepath.resolve(root, given))
end

---@param root string
---@param path string
---@return string shown from the root, or whole if it lies outside
function typed_path.shown(root, path)
  local relative = filepath.within(path, root)
  return relative ~= "" and relative or path
end

return typed_path
