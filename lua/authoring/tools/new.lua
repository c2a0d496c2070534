-- `watchkeep policy new`: starts an override, with a test and editor types beside it.
local builtin = require("script.builtin")
local embedded = require("core.embedded")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local layers = require("script.layers")
local store = require("place.store")
local survey = require("policy.survey")
local tables = require("base.tables")
local templates = require("authoring.templates")
local uv = require("luv")

local NEXT_STEPS = {
  project = "Edit the script, then run `watchkeep policy test`. It is off until `watchkeep policy trust`.",
  user = "Edit the script, then run `watchkeep policy test`. It is in force as soon as it is saved.",
}

---@param call Call
---@return Outcome
return function(call)
  local project, name = call.project, layers.named(call.words[1])
  local layer = call.options.user and "user" or "project"
  local folder = layer == "user" and layers.user_folder() or project.policies_dir
  local file = ("%s/%s.lua"):format(folder, name)
  if uv.fs_lstat(file) then
    failure.raise("%s exists already; edit it, or move it away first", layers.shown(project, file))
  elseif call.options.copy and name == "settings" then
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
    written[#written + 1] = path
  end
  local shipped = call.options.copy and embedded.read(builtin.path(name))
  write(file, shipped or templates.script(name, layer))
  local test, editor = ("%s/%s_test.lua"):format(folder, name), folder .. "/.luarc.json"
  if not uv.fs_lstat(test) then
    write(test, templates.test(name))
  end
  write(folder .. "/" .. survey.TYPES_FILE, templates.types())
  if not uv.fs_lstat(editor) then
    write(editor, templates.EDITOR_SETTINGS)
  end

  local lines = tables.map(written, function(path)
    return "Wrote " .. layers.shown(project, path)
  end)
  return {
    data = { name = name, layer = layer, file = file, written = written },
    text = table.concat(lines, "\n") .. "\n\n" .. NEXT_STEPS[layer],
  }
end
