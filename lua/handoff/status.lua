-- How near a session is to a handoff.
local clock = require("base.clock")
local drafts = require("handoff.draft")
local machine = require("handoff.machine")
local parent = require("handoff.parent")
local policy = require("policy")
local successors = require("handoff.successors")

---@class HandoffStatus
---@field gauge Gauge
---@field threshold? integer
---@field reason? string the policy's, if it was asked
---@field language string that of the conversation, unless one is set
---@field worded string the language that the policies word it in
---@field attempting boolean
---@field requested? boolean
---@field successor? string|false the latest
---@field successors? SuccessorName[] oldest first
---@field held? { since: string, reason: string }
---@field failure? string

local status = {}

---@param settings Settings
---@return string
function status.mode(settings)
  if settings.handoffAdaptive then
    return ("adaptive, target %d tokens"):format(settings.handoffTargetTokens)
  elseif settings.handoffThresholdTokens > 0 then
    return ("fixed, at %d tokens"):format(settings.handoffThresholdTokens)
  end
  return ("fixed, at %g%% of the window"):format(settings.handoffThresholdRatio * 100)
end

---@async
---@param session Session
---@return HandoffStatus
function status.read(session)
  local project, gauge = session:project(), parent.measure(session)
  local language = project.settings.handoffLanguage
  if language == "auto" then
    language = parent.material(project, session, true, gauge).gist.language
  end
  local worded = drafts.wording(project, session, { language = language }).language
  local all = successors.of(session)
  local state, facts = machine.judged(session), parent.facts(gauge)
  local answer = facts and policy.decide(project, "handoff", facts) or {}
  return {
    gauge = gauge,
    threshold = answer.threshold,
    reason = answer.reason,
    language = language,
    worded = worded,
    attempting = state.phase == "attempting",
    requested = state.requested ~= nil,
    -- The host may have been asked just before an attempt was undone.
    successor = all[1] and all[#all].id or (gauge.successor ~= state.undone and gauge.successor),
    successors = all[1] and all,
    held = state.held and { since = clock.iso(state.held.since), reason = state.held.reason },
    failure = state.failure,
  }
end

return status
