local report = require("operation.report")

---@type Command
return {
  summary = "Show the project's state",
  json = {},
  run = function(call)
    local data, text = report.status(call.project)
    return { data = data, text = text }
  end,
}
