-- A session that may hand off, in the terms of the handoff decision.
local conversation = require("session.conversation")
local failure = require("base.failure")
local gist = require("handoff.gist")
local job = require("base.job")
local text = require("base.text")

---@class Gauge
---@field lacks? string the host feature without which there is no handoff
---@field tokens? integer
---@field baseline? integer
---@field window? integer
---@field route? Route of the session's latest request
---@field successor? string the session that it has handed off to
---@field goal? "running"|"at rest" whether the host is about to start a round of the session's goal
---@field counted? table<integer, integer> the host's count of each message's tokens, by position

local parent = {}

local LOOKUP_MS = 30000

---The host's total less its estimate of the conversation takes in all of that estimate's error,
---which is large for Chinese. So it can only lower our own estimate, which errs high.
---@param measured Measurement
---@return integer
local function baseline_of(measured)
  local unexplained = math.max(0, measured.tokens - measured.message_tokens)
  return math.min(text.tokens(measured.preamble), unexplained) + text.tokens(measured.injected)
end

---@async
---@param session Session
---@return Gauge
function parent.measure(session)
  local host = session.host
  if not (host.measure and host.routes and host.open_successor) then
    return { lacks = "a way to measure a session and open its successor" }
  end
  local measured = host.measure(session.id)
  local route, window = failure.check(host.routes(session.id, LOOKUP_MS)).latest, measured.window
  if route and not window and host.model_limits then
    window = host.model_limits(route, LOOKUP_MS).window
  end
  return {
    lacks = measured.lacks,
    successor = measured.successor,
    route = route,
    window = window and window > 0 and window or nil,
    tokens = measured.tokens,
    counted = measured.counted,
    goal = measured.goal,
    baseline = measured.tokens and baseline_of(measured),
  }
end

---@param gauge Gauge
---@return table? facts the fixed ones of the handoff decision, if the host knows them all
function parent.facts(gauge)
  if not (gauge.tokens and gauge.window) then
    return nil
  end
  local goal = gauge.goal == "running" and "running" or nil
  return { window = gauge.window, baseline = gauge.baseline, tokens = gauge.tokens, goal = goal }
end

---@async
---@param session Session
---@return Turns
function parent.turns(session)
  return session.host.turns and session.host.turns(session.id) or { last_start = -1 }
end

---@async
---@param project Project
---@param session Session
---@param by_request boolean
---@param gauge Gauge
---@return Material
function parent.material(project, session, by_request, gauge)
  local source, pages = gist.source(session, by_request), conversation.whole(session)
  return job.run("handoff.material", "read", project, source, pages, gauge.counted or {})
end

---@async
---@param session Session
---@return table facts `subagents` or `unsettled_ms`, for the handoff decision
function parent.subagents(session)
  local told = session.host.subagents and session.host.subagents(session.id) or {}
  if told.running ~= nil then
    return { subagents = told.running and "running" or "none" }
  elseif told.unsettled_ms then
    return { unsettled_ms = told.unsettled_ms }
  end
  return { subagents = "unknown" }
end

return parent
