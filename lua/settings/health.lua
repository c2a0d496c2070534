local hosts = require("settings.hosts")
local json = require("base.json")
local settings = require("settings")
local tables = require("base.tables")

---@type Health
return {
  title = "Settings",
  order = 80,
  status = function(project)
    local resolved = hosts.shown(project)
    local lines = tables.map(tables.sorted_keys(resolved.origins), function(name)
      return ("%s = %s, from %s"):format(
        name,
        json.encode(resolved.values[name]),
        resolved.origins[name]
      )
    end)
    tables.extend(lines, tables.map(resolved.problems, settings.describe_problem))
    local data = {
      values = resolved.values,
      origins = json.object(resolved.origins),
      problems = resolved.problems,
    }
    return data, #lines > 0 and lines or { "All at their defaults" }
  end,
  doctor = function(project)
    return tables.map(hosts.shown(project).problems, function(problem)
      return {
        problem = settings.describe_problem(problem),
        remedy = ("Correct or remove %s in %s."):format(problem.key, problem.source),
      }
    end)
  end,
}
