-- Starts an override: its script, a test, and what an editor needs.
local builtin = require("script.builtin")
local embedded = require("core.embedded")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local inventory = require("policy.inventory")
local layers = require("script.layers")
local store = require("place.store")
local templates = require("authoring.templates")
local uv = require("luv")

---@param project Project
---@param name string
---@param layer "project"|"user"
---@param copy? boolean of the shipped script, in place of a template
---@return string[] written the script first
return function(project, name, layer, copy)
  local folder = layer == "user" and layers.user_folder() or project.policies_dir
  local script = ("%s/%s.lua"):format(folder, name)
  if uv.fs_lstat(script) then
    failure.raise(
      "%s exists already; edit it, or move it away first",
      layers.shown(project, script)
    )
  elseif copy and name == "settings" then
    failure.usage("the shipped settings.lua holds declarations, not values; leave out --copy")
  end

  local written = {}
  ---@param path string
  ---@param content string
  local function write(path, content)
    if layer == "project" then
      failure.check(store.replace(project, path, content))
    else
      failure.check(fs.make_folder(filepath.parent(path)))
      failure.check(fs.replace(path, content))
    end
    table.insert(written, path)
  end
  write(script, copy and embedded.read(builtin.path(name)) or templates.script(name, layer))
  local test, editor = ("%s/%s_test.lua"):format(folder, name), folder .. "/.luarc.json"
  if not uv.fs_lstat(test) then
    write(test, templates.test(name))
  end
  write(folder .. "/" .. inventory.TYPES_FILE, templates.types())
  if not uv.fs_lstat(editor) then
    write(editor, templates.EDITOR_SETTINGS)
  end
  return written
end
