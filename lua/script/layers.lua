-- Where each layer's scripts lie. Overrides are small, so they are read anew for every decision and
-- no edit can slip past.
local builtin = require("script.builtin")
local checkout = require("place.checkout")
local embedded = require("core.embedded")
local faults = require("script.faults")
local filepath = require("base.filepath")
local fs = require("base.fs")
local stat = require("core.stat")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local true_name = require("base.true_name")
local user = require("place.user")
local uv = require("luv")

---@alias Layer "project"|"user"|"builtin"

---@class Script
---@field name? string such as "notice" or "prompts/memory"
---@field layer? Layer
---@field file string where a person edits it
---@field source? string
---@field problem? string why there is no source
---@field last_good? string an earlier source, to run if this one does not load

---@class Origin
---@field layer Layer
---@field file string

local layers = { MAX_BYTES = 256 * 1024 }

---The scripts that return a table and not a function.
layers.TABLES = { settings = true, redact = true }

---@param folder string a layer's
---@param name string
---@return string
function layers.file_in(folder, name)
  return filepath.join(folder, name .. ".lua")
end

---@param name string
---@param layer Layer
---@param file string
---@param source string?
---@param message string?
---@param code string?
---@return Script?
local function found(name, layer, file, source, message, code)
  if fs.is_absence(code) then
    return nil
  end
  local problem = not source and "cannot be read: " .. message or nil
  return { name = name, layer = layer, file = file, source = source, problem = problem }
end

---macOS and Windows would find Notice.lua, which on a teammate's Linux never runs.
---@param file string one that exists
---@param name string
---@return boolean
local function is_spelt_otherwise(file, name)
  return not text.ends_with(true_name.of(file), "/" .. name .. ".lua")
end

---@param folder string
---@param name string
---@param layer Layer
---@return Script?
function layers.read(folder, name, layer)
  local file = layers.file_in(folder, name)
  -- Most scripts are not overridden, and this finds that out without wording an error.
  if stat.version(file) == false then
    return nil
  end
  return found(name, layer, file, fs.read(file, layers.MAX_BYTES))
end

---@return string
function layers.user_folder()
  return user.config_dir() .. "/policies"
end

---@param root string
---@return string
function layers.approved_folder(root)
  return checkout.state_dir(root) .. "/approved-policies"
end

---@type string|false|nil
local shipped_folder

---In an installed tree, a checkout or the npm package.
---@return string|false
function layers.shipped_folder()
  if shipped_folder == nil then
    local prefix = filepath.parent(filepath.parent(filepath.program() or "/"))
    prefix = prefix:match("^(.*)/dist$") or prefix -- the npm package has a folder for each system
    local installed, packaged = prefix .. "/share/watchkeep/policies", prefix .. "/policies"
    local is_package = fs.kind(prefix .. "/cordis.patch.yml") and fs.kind(packaged)
    shipped_folder = fs.kind(installed) and installed or is_package and packaged or false
  end
  return shipped_folder
end

---For the worker, which can open no file.
function layers.use_only_embedded()
  shipped_folder = false
end

---@type table<string, FileVersion> by name, when each shipped file was last found unedited
local unedited = {}

---The shipped file, if it is not what the binary holds. It is then sandboxed like any other.
---@param name string
---@return Script?
function layers.edited_shipped(name)
  local folder = layers.shipped_folder()
  local version = folder and stat.version(layers.file_in(folder, name))
  if not folder or version and version == unedited[name] then
    return nil
  end
  local script = layers.read(folder, name, "builtin")
  if script and script.source ~= embedded.read(builtin.path(name)) then
    return script
  end
  unedited[name] = version
  return nil
end

---@param name string
---@return Script?
function layers.user(name)
  local folder = layers.user_folder()
  local script = layers.read(folder, name, "user")
  if not script or is_spelt_otherwise(script.file, name) then
    faults.forget(layers.file_in(folder, name))
    return nil
  end
  return script
end

---The project's script as it was last approved.
---@param root string
---@param name string
---@return Script?
function layers.approved(root, name)
  local script = layers.read(layers.approved_folder(root), name, "project")
  local file = layers.file_in(checkout.policies_dir(root), name)
  if script then
    script.file = file
  else
    faults.forget(file)
  end
  return script
end

---The project's script as it is on disk.
---@param project Project
---@param name string
---@return Script?
function layers.working(project, name)
  local file = layers.file_in(project.policies_dir, name)
  if not uv.fs_lstat(file) or is_spelt_otherwise(file, name) then
    return nil
  end
  return found(name, "project", file, store.read(project, file, layers.MAX_BYTES))
end

---@param name string
---@param from_project Script?
---@return Script[] the strongest first, without the embedded one
local function stack(name, from_project)
  local list = { from_project }
  list[#list + 1] = layers.user(name)
  if name ~= "settings" then -- the shipped one holds declarations, where the others hold values
    list[#list + 1] = layers.edited_shipped(name)
  end
  return list
end

---What sessions run.
---@param root string?
---@param name string
---@return Script[]
function layers.in_force(root, name)
  return stack(name, root and layers.approved(root, name))
end

---What sessions would run if the project's scripts were approved as they are.
---@param project Project
---@param name string
---@return Script[]
function layers.working_copy(project, name)
  return stack(name, layers.working(project, name))
end

---@param name string
---@param script Script? the one that answered, if not the embedded one
---@return Origin
function layers.origin(name, script)
  if script then
    return { layer = script.layer, file = script.file }
  end
  return { layer = "builtin", file = builtin.path(name) }
end

---@return string[] names of every script that a layer may hold, sorted
function layers.names()
  local names = require("script.contract").names()
  table.sort(tables.extend(names, tables.sorted_keys(layers.TABLES)))
  return names
end

---A script's name as a person may type it.
---@param word string
---@return string
function layers.name_of(word)
  return text.ends_with(word, ".lua") and word:sub(1, -5) or word
end

---The same, but throws a usage failure unless a layer may hold a script of that name.
---@param word string
---@return string
function layers.named(word)
  local name = layers.name_of(word)
  if not layers.TABLES[name] then
    require("script.contract").of(name, layers.names())
  end
  return name
end

---Whether two scripts differ in no more than line ends and a byte-order mark.
---@param a Script?
---@param b Script?
---@return boolean
function layers.same(a, b)
  if not (a and b and a.source and b.source) then
    return not a and not b
  end
  return a.source == b.source or text.clean(a.source) == text.clean(b.source)
end

---@param script Script a settings.lua
---@param values table what it returns
---@return SettingsSource
function layers.settings_source(script, values)
  return { name = script.file, values = values, from_project = script.layer == "project" }
end

---@param project Project
---@param path string or a message that begins with one
---@return string relative to the project or to the home folder, if it lies in either
function layers.shown(project, path)
  local at_home = filepath.within(path, filepath.home() or project.root)
  return filepath.within(path, project.root) or at_home and "~/" .. at_home or path
end

return layers
