local report = require("operation.report")

local TITLE_WIDTH = 10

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
    local data, sections = report.status(call.project)
    return { data = data, extra = sections }
  end,
  describe = function(_, _, sections)
    local lines = {}
    for _, section in ipairs(sections) do
      for index, line in ipairs(section.lines) do
        local title = index == 1 and section.title or ""
        table.insert(lines, ("%-" .. TITLE_WIDTH .. "s%s"):format(title, line))
      end
    end
    return table.concat(lines, "\n")
  end,
}
