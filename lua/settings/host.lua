-- Takes the settings that the host has set explicitly.
local async = require("base.async")
local params = require("server.params")
local services = require("server.services")
local sessions = require("server.sessions")
local settings = require("settings")
local tables = require("base.tables")

local host_settings = {}

---@param sources table[] strongest first
---@return { problems: string[], maxWaitMs: integer }
function host_settings.update(sources)
  settings.set_host_sources(tables.map(sources, function(source)
    params.check({ name = "string", values = "object" }, source)
    return { name = source.name, values = source.values }
  end))
  for _, session in ipairs(sessions.list()) do
    settings.record_host_sources(session.root)
  end
  async.spawn(services.announce, "on_settings")
  local resolved = settings.of(nil)
  return {
    problems = tables.map(resolved.problems, settings.describe_problem),
    maxWaitMs = resolved.values.maxWaitMs,
  }
end

return host_settings
