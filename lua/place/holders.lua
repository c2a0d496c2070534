-- Whose state folder keeps what is known of a file. The file's place decides, so that sessions
-- with different roots agree. All paths here have their links resolved.
local checkout = require("place.checkout")
local filepath = require("base.filepath")
local fs = require("base.fs")
local state = require("place.state")
local tables = require("base.tables")
local text = require("base.text")
local user = require("place.user")

---@class Holder
---@field root? string absent for the one that has every file outside all projects
---@field state_dir string

local holders = {}

local UNSYNCED = { private = true, unsynced = true }

---@param root string
---@return Holder
function holders.at(root)
  return { root = root, state_dir = checkout.state_dir(root) }
end

---@return Holder
function holders.elsewhere()
  return { state_dir = user.state_dir() .. "/elsewhere" }
end

---@param folder string
---@return string[] folders itself and those above it, innermost first
local function upwards(folder)
  local folders = { folder }
  while not filepath.is_top(folder) do
    folder = filepath.parent(folder)
    table.insert(folders, folder)
  end
  return folders
end

---@param folder string
---@return Holder[] projects that it lies in and that have been used, innermost first
local function used_projects(folder)
  return tables.filter(tables.filter_map(upwards(folder), holders.at), function(holder)
    return fs.kind(holder.state_dir)
  end)
end

---Those to tell of a file in `folder`. Without git, projects can lie in one another, and each is
---told. The first is told by every session, so it is the one to ask.
---@param folder string
---@param root string the project of whoever tells or asks
---@return Holder[]
function holders.of(folder, root)
  local top_level = checkout.git_top_level(folder)
  local found = top_level and { holders.at(top_level) } or {}
  if root ~= top_level and filepath.within(folder, root) then
    table.insert(found, holders.at(root))
  end
  for _, holder in ipairs(top_level and {} or used_projects(folder)) do
    if holder.root ~= root then
      table.insert(found, holder)
    end
  end
  found[1] = found[1] or holders.elsewhere()
  return found
end

---All that may ever have been told of a file or a folder.
---@param path string
---@return Holder[]
function holders.around(path)
  return tables.extend(used_projects(path), { holders.elsewhere() })
end

---The user's state folder may lie in a checkout: one of the home folder, or by XDG_STATE_HOME.
local function keep_out_of_git()
  local file = user.state_dir() .. "/.gitignore"
  if not fs.kind(file) and fs.make_folder(user.state_dir(), UNSYNCED) then
    fs.replace(file, "*\n", UNSYNCED)
  end
end

---Makes a folder in its state folder, without a sync.
---@param holder Holder
---@param folder string
---@return true?, string? message, string? code
function holders.make_folder(holder, folder)
  if fs.kind(folder) == "directory" then
    return true
  end
  keep_out_of_git()
  if holder.root and not fs.kind(holder.state_dir) then
    -- No session has been there, so nothing else would tell the sweep whose folder this is.
    state.note(holder.state_dir .. "/checkout.json", { root = holder.root })
  end
  return fs.make_folder(folder, UNSYNCED)
end

---Makes a folder from `make_folder` durable, with the names in it.
---@param folder string
function holders.sync_folder(folder)
  fs.sync_parent(filepath.join(folder, "."))
  fs.sync_parent(folder)
  fs.sync_parent(filepath.parent(folder))
end

---What a holder calls a file: its path from the root, in a form that any name survives JSON in.
---@param holder Holder
---@param path string
---@return string name without quotation marks, backslashes or control characters
function holders.name(holder, path)
  local name = holder.root and filepath.within(path, holder.root) or path
  local unsafe = utf8.len(name) and '[%c"\\%%]' or '[%c"\\%%\128-\255]'
  return (name:gsub(unsafe, function(byte)
    return ("%%%02X"):format(byte:byte())
  end))
end

---@param holder Holder
---@param name string from `holders.name`
---@return string path
function holders.path(holder, name)
  local path = text.percent_decode(name)
  return holder.root and filepath.join(holder.root, path) or path
end

return holders
