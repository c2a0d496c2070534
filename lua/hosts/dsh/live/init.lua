-- What can be asked of a running DSH, through the bridge. Only this folder spells the engine's
-- requests and checks the shape of their answers.
local conversation = require("hosts.dsh.live.conversation")
local handoff = require("hosts.dsh.live.handoff")
local model = require("hosts.dsh.live.model")
local tables = require("base.tables")

local SAVE_MS = 30000
local TELL_MS = 30000
local STAT_REPLY_MS = 100 -- for the host to send what it has once its time is up

---@param client Client
---@param introduction table the parameters of its `initialize`
---@return LiveHost
return function(client, introduction)
  local host = tables.merge(model(client), conversation(client), handoff(client))
  host.one_log = introduction.oneLog == true

  ---@async
  function host.stat(session, paths, concurrency, timeout_ms)
    local params =
      { session = session, paths = paths, concurrency = concurrency, timeoutMs = timeout_ms }
    local answer, problem = client:request("host/stat", params, timeout_ms + STAT_REPLY_MS)
    if not answer then
      return nil, problem
    end
    return type(answer.versions) == "table" and answer.versions or {}
  end

  ---@async
  function host.save_settings(values)
    return client:request("settings/save", { values = values }, SAVE_MS)
  end

  ---@async
  function host.tell_person(session, news)
    local kind = news.failed and "error" or "success"
    local params = { session = session, kind = kind, text = news.text }
    return client:request("person/tell", params, TELL_MS) ~= nil
  end

  ---@async
  function host.report_slow_command(session, ticket, said)
    client:request("command/slow", { session = session, ticket = ticket, text = said }, TELL_MS)
  end

  return host
end
