-- The methods that belong to no one feature.
local deliveries = require("server.deliveries")
local embedded = require("core.embedded")
local failure = require("base.failure")
local host_settings = require("settings.host")
local json = require("base.json")
local presence = require("server.presence")
local report = require("project.report")
local services = require("server.services")
local sessions = require("server.sessions")
local tables = require("base.tables")
local text = require("base.text")

local PROTOCOL = 1

---@async
---@param params { name: string, input: string? }
---@param session Session
---@return string
local function run_command(params, session)
  local commands, input = services.collect("commands"), text.trim(params.input or "")
  local word, rest = input:match("^(%S*)%s*(.*)$")
  local specific = commands[params.name .. " " .. word:lower()]
  if specific then
    return specific(session, rest)
  elseif not commands[params.name] then
    failure.usage("There is no command /%s.", params.name)
  end
  return commands[params.name](session, input)
end

---@type Service
return {
  methods = {
    initialize = {
      params = { protocol = "integer", settings = "object?" },
      run = function(params)
        if params.protocol ~= PROTOCOL then
          failure.usage("this engine speaks protocol %d, not %d", PROTOCOL, params.protocol)
        end
        local source = { name = "the host's settings", values = params.settings or {} }
        local engine = { protocol = PROTOCOL, version = embedded.version }
        return tables.merge(host_settings.update({ source }), engine)
      end,
    },
    ping = {
      params = {},
      run = function()
        return json.object({})
      end,
    },
    ["settings/update"] = {
      params = { sources = "list" },
      run = function(params)
        return host_settings.update(params.sources)
      end,
    },
    ["settings/form"] = {
      params = { sources = "list" },
      run = function(params)
        return { fields = host_settings.form(params.sources) }
      end,
    },
    ["settings/check"] = {
      params = { values = "object" },
      run = function(params)
        return { problems = host_settings.check(params.values) }
      end,
    },
    ["host/report"] = {
      params = { restarts = "integer?", lastFailure = "string?", missing = "list?" },
      run = presence.set_host_report,
    },
    ["session/open"] = {
      params = {
        session = "string",
        cwd = "path",
        directory = "path?",
        resume = "boolean?",
        running = "boolean?",
        subagent = "boolean?",
        watch = "boolean?",
      },
      run = function(params)
        sessions.open(params)
        return json.object({})
      end,
    },
    ["session/move"] = {
      params = { session = "session", directory = "path" },
      run = function(params, session)
        sessions.move(session, params.directory)
        return json.object({})
      end,
    },
    ["session/delivery"] = {
      params = {
        session = "session",
        what = "string",
        reached = "boolean",
        reason = "string?",
        transient = "boolean?",
      },
      run = function(params, session)
        if not tables.set(deliveries.KINDS)[params.what] then
          failure.usage("what must be memory or notices")
        end
        deliveries.record(session, params)
        return json.object({})
      end,
    },
    ["session/close"] = {
      params = { session = "session" },
      run = function(_, session)
        sessions.close(session)
        return json.object({})
      end,
    },
    ["command/run"] = {
      params = { session = "session", name = "string", input = "string?" },
      run = function(params, session)
        local ok, result = failure.try(run_command, params, session)
        return { kind = ok and "success" or "error", text = tostring(result) }
      end,
    },
  },
  commands = {
    context = function(session, input)
      if input ~= "" then
        failure.usage("Usage: /context, or /context find <words>")
      end
      return (select(2, report.status(session:project())))
    end,
  },
}
