local layers = require("script.layers")
local selection = require("operation.declared.policy.selection")
local tables = require("base.tables")

---@type Operation
return {
  summary = "Load every script and call it on sample facts",
  details = "Takes the project's scripts as they are on disk, approved or not.",
  parameters = { selection.NAMES },
  callers = "person",
  work = "blocking",
  json = { ok = false, scripts = {} },
  run = function(arguments, call)
    local only = arguments.names and tables.filter_map(arguments.names, layers.named)
    local data = { ok = true, scripts = require("authoring.checking").run(call.project, only) }
    for _, script in ipairs(data.scripts) do
      data.ok = data.ok and script.ok
    end
    return { data = data, failed = not data.ok }
  end,
  describe = function(data, call)
    return require("authoring.checking").describe(call.project, data.scripts)
  end,
}
