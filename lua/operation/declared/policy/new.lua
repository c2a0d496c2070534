local flag = require("operation.catalog").flag
local layers = require("script.layers")
local tables = require("base.tables")

local NEXT_STEPS = {
  project = "Edit the script, then run `watchkeep policy test`. It is off until `watchkeep policy trust`.",
  user = "Edit the script, then run `watchkeep policy test`. It is in force as soon as it is saved.",
}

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
  json = { written = {} },
  run = function(arguments, call)
    local name, layer = layers.named(arguments.name), arguments.user and "user" or "project"
    local written = require("authoring.scaffold")(call.project, name, layer, arguments.copy)
    return { data = { name = name, layer = layer, file = written[1], written = written } }
  end,
  describe = function(data, call)
    local lines = tables.filter_map(data.written, function(path)
      return "Wrote " .. layers.shown(call.project, path)
    end)
    return table.concat(lines, "\n") .. "\n\n" .. NEXT_STEPS[data.layer]
  end,
}
