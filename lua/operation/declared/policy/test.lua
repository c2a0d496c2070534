local tables = require("base.tables")
local text = require("base.text")

---@param result TestResult
---@return string
local function describe(result)
  local verdict = result.ok and "ok" or "not ok"
  local lines = { ("%s - %s: %s"):format(verdict, result.file, text.collapse(result.name)) }
  local details = tables.extend({ result.message }, result.printed or {})
  for _, line in ipairs(text.lines(table.concat(details, "\n"))) do
    table.insert(lines, "#   " .. line)
  end
  return table.concat(lines, "\n")
end

---@type Operation
return {
  summary = "Run *_test.lua files",
  details = "Takes files and folders; by default the project's policies and your own.\n"
    .. "Each file tests the scripts beside it, or those above its tests/ folder.",
  parameters = {
    { name = "paths", type = "list?", terminal = "[PATH…]", help = "Files and folders" },
    {
      name = "name",
      type = "string?",
      terminal = "--name TEXT",
      help = "Only tests whose names hold this",
    },
  },
  callers = "person",
  work = "blocking",
  json = { passed = 0, failed = 0, tests = {} },
  run = function(arguments, call)
    local data =
      require("authoring.test_files")(call.project, arguments.paths or {}, arguments.name)
    return { data = data, failed = data.failed > 0 }
  end,
  describe = function(data)
    local lines = table.concat(tables.filter_map(data.tests, describe), "\n")
    return ("%s\n%d passed, %d failed"):format(lines, data.passed, data.failed)
  end,
}
