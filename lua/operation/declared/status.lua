local report = require("operation.report")

---@type Operation
return {
  summary = "Show the project's state",
  callers = "anyone",
  json = {},
  slash = {
    "context",
    menu = { description = "Show Watchkeep's state in this project, or search its archive" },
  },
  run = function(_, call)
    return { data = report.status(call.project) }
  end,
  describe = function(data, call)
    return report.describe(data, call.project)
  end,
}
