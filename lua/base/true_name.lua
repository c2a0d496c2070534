-- How the disk spells a name. macOS and Windows find a file under any case, and macOS under any
-- Unicode normalisation, but volumes differ. So the file system is asked, and no text is folded.
local filepath = require("base.filepath")
local fs = require("base.fs")
local system = require("base.system")
local uv = require("luv")

local true_name = {
  ---Linux's `realpath` keeps the spelling that it was given.
  CAN_DIFFER = system.name ~= "linux",
}

---Whether two paths reach one entry. A link stands for itself.
---@param a string
---@param b string
---@return boolean
function true_name.is_same_entry(a, b)
  local first = uv.fs_lstat(a)
  local second = first and uv.fs_lstat(b)
  return first ~= nil and second ~= nil and first.ino == second.ino and first.dev == second.dev
end

---@param path string
---@return string name of its last part
local function name_on_disk(path)
  if not uv.fs_readlink(path) then
    return filepath.name(fs.realpath(path) or path)
  end
  -- Resolving a link would give its target's name.
  local folder = filepath.parent(path)
  for _, name in ipairs(fs.list(folder)) do
    if true_name.is_same_entry(filepath.join(folder, name), path) then
      return name
    end
  end
  return filepath.name(path)
end

---The path with each name that exists spelt as the disk has it. Links stay in it.
---@param path string absolute and normalised
---@return string
function true_name.of(path)
  if not true_name.CAN_DIFFER or filepath.is_top(path) or fs.realpath(path) == path then
    return path
  end
  return filepath.join(true_name.of(filepath.parent(path)), name_on_disk(path))
end

return true_name
