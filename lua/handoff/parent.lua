-- What the host knows of a session that may hand off.
local failure = require("base.failure")
local job = require("base.job")
local tables = require("base.tables")
local text = require("base.text")

---@class Gauge
---@field lacks? string the host feature without which there is no handoff
---@field tokens? integer
---@field baseline? integer
---@field window? integer
---@field route? Route of the session's latest request
---@field successor? string the session that it has handed off to

---@class Turns
---@field lastStart? integer the `seq` of the newest turn's start
---@field running? boolean that turn has not ended
---@field planning? boolean the session is in plan mode

local parent = {}

local LOOKUP_MS = 30000
local SUBAGENTS_MS = 10000

---@async
---@param session Session
---@param method string
---@param params table
---@return table
local function ask(session, method, params)
  return (failure.check(session.client:request(method, params, LOOKUP_MS)))
end

---The host's total less its estimate of the conversation takes in all of that estimate's error,
---which is large for Chinese. So it can only lower our own estimate, which errs high.
---@param measured table
---@param tokens integer
---@return integer
local function baseline_of(measured, tokens)
  local unexplained = math.max(0, tokens - (math.tointeger(measured.surfaceTokens) or 0))
  return math.min(text.tokens(measured.preamble or ""), unexplained)
    + text.tokens(measured.injected or "")
end

---@async
---@param session Session
---@return Gauge
function parent.measure(session)
  local measured = ask(session, "handoff/measure", { session = session.id })
  local route = ask(session, "model/route", { session = session.id }).latest
  local window = measured.window
  if route and not window then
    local named = { provider = route.provider, model = route.model }
    window = (session.client:request("model/info", named, LOOKUP_MS) or {}).contextWindow
  end
  local tokens = math.tointeger(measured.tokens)
  window = math.tointeger(window)
  return {
    lacks = measured.lacks,
    successor = measured.successor,
    route = route,
    window = window and window > 0 and window or nil,
    tokens = tokens,
    baseline = tokens and baseline_of(measured, tokens),
  }
end

---@param gauge Gauge
---@return table? facts the fixed ones of the handoff decision, if the host knows them all
function parent.facts(gauge)
  return gauge.tokens
    and gauge.window
    and { window = gauge.window, baseline = gauge.baseline, tokens = gauge.tokens }
end

---@async
---@param session Session
---@return Turns
function parent.turns(session)
  return ask(session, "handoff/turns", { session = session.id })
end

---@async
---@param project Project
---@param session Session
---@param by_request boolean
---@return Material
function parent.material(project, session, by_request)
  local lines, from = {}, 0
  repeat
    local page, asked =
      ask(session, "handoff/conversation", { session = session.id, from = from }), from
    tables.extend(lines, page.events or {})
    from = math.tointeger(page.next) or asked
  until from <= asked
  return job.run("handoff.material", "read", project, lines, by_request)
end

---@async
---@param session Session
---@return table facts `subagents` or `unsettled_ms`, for the handoff decision
function parent.subagents(session)
  local told = session.client:request("handoff/subagents", { session = session.id }, SUBAGENTS_MS)
    or {}
  if told.running ~= nil then
    return { subagents = told.running and "running" or "none" }
  elseif told.unsettledMs then
    return { unsettled_ms = math.floor(told.unsettledMs) }
  end
  return { subagents = "unknown" }
end

return parent
