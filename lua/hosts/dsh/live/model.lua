-- Model calls through DSH.
local table_or_empty = require("hosts.message").table_or_empty

local LOOKUP_MS = 10000
local REPLY_MS = 10000 -- for the host to report a call whose time is up

---@param value any
---@return integer?
local function positive_count(value)
  local count = type(value) == "number" and math.tointeger(value // 1)
  if count and count > 0 then
    return count
  end
  return nil
end

---@param client Client
---@return LiveHost
return function(client)
  local host = {}

  ---@async
  function host.routes(session, timeout_ms)
    return client:request("model/route", { session = session }, timeout_ms or LOOKUP_MS)
  end

  ---@async
  function host.model_limits(route, timeout_ms)
    local named = { provider = route.provider, model = route.model }
    local info = client:request("model/info", named, timeout_ms or LOOKUP_MS) or {}
    return {
      window = positive_count(info.contextWindow),
      max_tokens = positive_count(info.maxTokens),
      efforts = table_or_empty(info.efforts),
    }
  end

  ---@async
  function host.complete(request)
    local reply, problem = client:request("model/complete", {
      provider = request.route.provider,
      model = request.route.model,
      system = request.system,
      prompt = request.prompt,
      maxTokens = request.max_tokens,
      effort = request.effort,
      deadlineMs = request.deadline_ms,
    }, request.deadline_ms + REPLY_MS)
    reply = reply or { finish = "error", failure = problem }
    return {
      text = type(reply.text) == "string" and reply.text or "",
      finish = reply.finish,
      failure = reply.failure,
      tokens = math.tointeger(reply.tokens),
    }
  end

  return host
end
