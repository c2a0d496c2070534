-- `/handoff status`.
local clock = require("base.clock")
local drafts = require("handoff.draft")
local machine = require("handoff.machine")
local parent = require("handoff.parent")
local policy = require("policy")
local tables = require("base.tables")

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

---@param gauge Gauge
---@return string
local function describe_use(gauge)
  if not gauge.tokens then
    return "unknown: the host does not count tokens"
  elseif not gauge.window then
    return ("%d tokens, of a window that is not known yet"):format(gauge.tokens)
  end
  local percent = 100 * gauge.tokens / gauge.window
  return ("%d / %d tokens (%.0f%%)"):format(gauge.tokens, gauge.window, percent)
end

---@param project Project
---@param gauge Gauge
---@return string
local function describe_threshold(project, gauge)
  local facts = parent.facts(gauge)
  if not facts then
    return "none"
  end
  local answer = policy.decide(project, "handoff", facts)
  return answer.threshold and ("%d tokens"):format(answer.threshold) or "none: " .. answer.reason
end

---@async
---@param project Project
---@param session Session
---@return string
local function describe_language(project, session)
  local chosen = project.settings.handoffLanguage
  local language = chosen == "auto" and parent.material(project, session, true).language or chosen
  local worded = drafts.wording(project, session, { language = language }).language
  return (chosen == "auto" and ("auto (now %s)"):format(language) or chosen)
    .. (worded ~= language and ", worded in " .. worded or "")
end

---@param state HandoffState
---@param gauge Gauge
---@return string
local function describe_progress(state, gauge)
  -- The host may have been asked just before an attempt was undone.
  local successor = state.successor or (gauge.successor ~= state.undone and gauge.successor)
  if state.phase == "attempting" then
    return "a handoff is under way"
  elseif state.requested then
    return "hands off when this turn ends"
  elseif successor then
    return ("has handed off to %s, and will not again by itself"):format(successor)
  elseif gauge.lacks then
    return "cannot hand off: this host lacks " .. gauge.lacks
  end
  return "has not handed off"
end

---@async
---@param session Session
---@return string
function status.describe(session)
  local project, gauge = session:project(), parent.measure(session)
  local language = describe_language(project, session)
  local settings, state = project.settings, machine.judged(session)
  local lines = {
    "Automatic handoff: " .. (settings.handoffEnabled and "on" or "off"),
    "Context: " .. describe_use(gauge),
    "Threshold: " .. describe_threshold(project, gauge),
    "Mode: " .. status.mode(settings),
    ("Keep: %d tokens"):format(settings.handoffKeepTokens),
    "Thinking: " .. settings.handoffSummaryThinking,
    "Pending question: " .. settings.handoffPendingQuestion,
    "Language: " .. language,
    "This session: " .. describe_progress(state, gauge),
  }
  local held = state.held
  tables.extend(
    lines,
    { held and ("Skipped since %s: %s"):format(clock.iso(held.since), held.reason) }
  )
  tables.extend(lines, { state.failure and "Last attempt: " .. state.failure })
  return table.concat(lines, "\n")
end

return status
