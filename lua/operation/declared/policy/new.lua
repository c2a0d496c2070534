local builtin = require("script.builtin")
local embedded = require("core.embedded")
local failure = require("base.failure")
local filepath = require("base.filepath")
local flag = require("operation.catalog").flag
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

---@param arguments { name: string, user: boolean?, copy: boolean? }
---@param call Call
---@return Outcome
local function run(arguments, call)
  local project, name = call.project, layers.named(arguments.name)
  local layer = arguments.user and "user" or "project"
  local folder = layer == "user" and layers.user_folder() or project.policies_dir
  local file = ("%s/%s.lua"):format(folder, name)
  if uv.fs_lstat(file) then
    failure.raise("%s exists already; edit it, or move it away first", layers.shown(project, file))
  elseif arguments.copy and name == "settings" then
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
  local shipped = arguments.copy and embedded.read(builtin.path(name))
  write(file, shipped or templates.script(name, layer))
  local test, editor = ("%s/%s_test.lua"):format(folder, name), folder .. "/.luarc.json"
  if not uv.fs_lstat(test) then
    write(test, templates.test(name))
  end
  write(folder .. "/" .. survey.TYPES_FILE, templates.types())
  if not uv.fs_lstat(editor) then
    write(editor, templates.EDITOR_SETTINGS)
  end
  return { data = { name = name, layer = layer, file = file, written = written } }
end

---@type Operation
return {
  summary = "Start an override, with a test and editor types",
  parameters = {
    { name = "name", type = "string", terminal = "NAME", help = "The decision" },
    flag("user", "In your own folder, for every project"),
    flag("copy", "Start from the shipped script, not from a template"),
  },
  callers = "person",
  work = "blocking",
  patient = true,
  json = { written = {} },
  run = run,
  describe = function(data, call)
    local lines = tables.map(data.written, function(path)
      return "Wrote " .. layers.shown(call.project, path)
    end)
    return table.concat(lines, "\n") .. "\n\n" .. NEXT_STEPS[data.layer]
  end,
}
