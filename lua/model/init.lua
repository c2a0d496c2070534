-- Watchkeep's own model calls, made through the host, or with the user's own model if it lends none.
local failure = require("base.failure")
local spend = require("model.spend")
local tables = require("base.tables")
local text = require("base.text")
local thoughts = require("model.thoughts")
local tuning = require("policy.tuning")
local uv = require("luv")
local window = require("model.window")

---@class Route: ModelLimits those come from `model.with_limits`
---@field provider string
---@field model string
---@field effort? string of the session's latest request
---@field own? ModelChoice if it is the user's own

---@class ModelCall: Prompt
---@field session ModelCaller whose host makes the call
---@field purpose "memory"|"skills"|"handoff"
---@field route Route from `model.with_limits`
---@field system string already redacted, like the prompt
---@field prompt string already fitted to the window
---@field need? integer output tokens that the reply may take
---@field thinking? "off"|"session" "off" if left out
---@field retry_if_cut? boolean try once more with a higher cap
---@field deadline_ms integer for the call and its retry, each

---@alias ModelCaller Session|{ host: table, environment: Environment }

local model = {}

---For a command that is run in no session: it has only the user's own model.
---@return ModelCaller
function model.terminal()
  return { host = {}, environment = uv.os_environ() }
end

---@param project Project
---@param session ModelCaller
---@return Route?
---@return string? reason why there is none
local function own_route(project, session)
  local chosen, reason = require("model.own").available(project, session.environment or {})
  if not chosen then
    return nil, reason
  end
  local provider, name = chosen.command or "endpoint", chosen.model or chosen.command
  return { provider = provider, model = name, window = chosen.window, own = chosen }
end

---Having no model is no fault: passes wait, and `status` says why.
---@param project Project
---@param session ModelCaller
---@return string? reason why this session can make no call
function model.lacking(project, session)
  if session.host.complete then
    return nil
  end
  return select(2, own_route(project, session))
end

---The route in the settings, else that of the session's latest request, else the agent's default.
---If the host lends no model, it is the user's own.
---@async
---@param project Project
---@param session ModelCaller
---@param only_if_used? boolean do not fall back on the agent's default
---@return Route?
function model.route(project, session, only_if_used)
  if not session.host.complete then
    return (own_route(project, session))
  end
  local known = session.host.routes and session.host.routes(session.id) or {}
  local settings = project.settings
  if settings.provider ~= "" then
    return {
      provider = settings.provider,
      model = settings.model,
      effort = (known.latest or {}).effort,
    }
  elseif only_if_used then
    return known.latest
  end
  return known.latest or known.default
end

---Adds what the host knows of the route's model.
---@async
---@param session ModelCaller
---@param route Route
---@return Route
function model.with_limits(session, route)
  if route.own then
    return route
  end
  local limits = session.host.model_limits and session.host.model_limits(route) or {}
  return tables.merge(
    limits,
    { provider = route.provider, model = route.model, effort = route.effort }
  )
end

---@param call ModelCall
---@return string? effort none for a model that does not reason
local function choose_effort(call)
  local efforts = call.route.efforts or {}
  local wanted = call.thinking == "session" and call.route.effort or "off"
  return tables.set(efforts)[wanted] and wanted or efforts[1]
end

---@async
---@param project Project
---@param call ModelCall
---@param effort string?
---@param cap integer
---@return ModelReply
local function ask(project, call, effort, cap)
  local session, chosen = call.session, call.route.own
  failure.check(chosen or session.host.complete, "this host cannot call a model")
  local estimate = window.size_of(call)
  spend.record(project, { purpose = call.purpose, calls = 1, tokens = estimate })
  local request = {
    route = call.route,
    system = call.system,
    prompt = call.prompt,
    effort = effort,
    max_tokens = cap,
    deadline_ms = call.deadline_ms,
  }
  local reply
  if chosen then
    reply = require("model.own").complete(project, chosen, session.environment, request)
  else
    reply = session.host.complete(request)
  end
  local used = reply.tokens or estimate + text.tokens(reply.text)
  pcall(spend.record, project, { purpose = call.purpose, calls = 0, tokens = used - estimate })
  reply.text = thoughts.answer_in(reply.text)
  return reply
end

---Returns the reply's text. A call that fails, is cut off or says nothing throws a failure that
---names the cause. Every call is counted; whether to stop at the daily cap is the caller's choice.
---@async
---@param project Project
---@param call ModelCall
---@return string
function model.complete(project, call)
  local route, settings = call.route, project.settings
  local effort, left = choose_effort(call), window.left_for_reply(project, route, call)
  local widen = window.remedy(route)
  failure.check(left > 0, "no call was made: the prompt overflows the window; " .. widen)
  local cap = math.min(window.cap(settings, route, call.need), left)
  local reply = ask(project, call, effort, cap)

  local limits = tuning.window(project)
  local retry_need = math.max(limits.retry_factor * settings.maxTokens, limits.least_retry_tokens)
  local higher = math.min(window.cap(settings, route, retry_need), left)
  if reply.finish == "max-tokens" and call.retry_if_cut and higher > cap then
    cap, reply = higher, ask(project, call, effort, higher)
  end

  if reply.finish == "max-tokens" then
    local when = text.is_blank(reply.text) and " before it had written anything" or ""
    local remedy = cap == left and widen or "raise maxOutputTokens"
    failure.raise("the model's reply was cut off at %d tokens%s; %s", cap, when, remedy)
  elseif reply.finish ~= "stop" then
    failure.raise("the model call failed: %s", reply.failure or reply.finish)
  elseif text.is_blank(reply.text) then
    failure.raise("the model's reply was empty")
  end
  return reply.text
end

return model
