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
    local origins = json.object(resolved.origins)
    return { values = resolved.values, origins = origins, problems = resolved.problems }
  end,
  describe = function(data)
    local lines = tables.filter_map(tables.sorted_keys(data.origins), function(name)
      return ("%s = %s, from %s"):format(name, json.encode(data.values[name]), data.origins[name])
    end)
    tables.extend(lines, tables.filter_map(data.problems, settings.describe_problem))
    return lines[1] and lines or { "All at their defaults" }
  end,
  doctor = function(project)
    return tables.filter_map(hosts.shown(project).problems, function(problem)
      return {
        problem = settings.describe_problem(problem),
        remedy = ("Correct or remove %s in %s."):format(problem.key, problem.source),
      }
    end)
  end,
}
