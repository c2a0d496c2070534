-- When does a session hand its work to a fresh one?

local REPLY_ROOM = 16384 -- of the window, left free for the model's answer
local MARGIN = 4000
local WORTH_SUMMARISING = 8000
local MAX_IN_A_ROW = 3
local START_SHARE = 0.75 -- of the room under the threshold, that a new session may start with
local BACK_OFF = wk.minutes(5)
local SUBAGENT_LIFETIME = wk.hours(1)

---@param facts HandoffFacts
---@return integer?
local function fixed_threshold(facts)
  local wanted = facts.settings.handoffThresholdTokens
  if wanted == 0 then
    wanted = math.floor(facts.window * facts.settings.handoffThresholdRatio + 0.5)
  end
  local threshold = math.min(wanted, facts.window - MARGIN)
  return threshold > 0 and threshold or nil
end

---Room for what every request carries, the messages to keep, and an older part to summarise.
---@param facts HandoffFacts
---@return integer?
local function adaptive_threshold(facts)
  local usable = facts.window - REPLY_ROOM
  local carried = facts.baseline + facts.settings.handoffKeepTokens
  local older = math.min(facts.settings.handoffTargetTokens, (usable - carried) // 2)
  local threshold = math.min(carried + math.max(WORTH_SUMMARISING, older), usable - MARGIN)
  return threshold >= carried + WORTH_SUMMARISING and threshold or nil
end

---@param facts HandoffFacts
---@param threshold integer
---@return "go"|"defer"|"skip" action
---@return string reason
local function judge(facts, threshold)
  if facts.tokens < threshold then
    return "skip", "the session is below its threshold"
  elseif facts.goal == "running" then
    return "defer", "a goal is running; to move it to a new session, use /goal pause, then /handoff"
  elseif facts.goal then
    return "defer", ("the goal is %s, so nothing starts by itself; use /handoff"):format(facts.goal)
  elseif (facts.since_failure_ms or BACK_OFF) < BACK_OFF then
    return "defer", "an attempt failed less than 5 minutes ago"
  elseif (facts.in_a_row or 0) >= MAX_IN_A_ROW then
    return "skip", ("%d handoffs in a row had no message from you between"):format(facts.in_a_row)
  elseif (facts.older_tokens or WORTH_SUMMARISING) < WORTH_SUMMARISING then
    local reason = "too little to summarise: the older part has %d tokens, and %d are needed"
    return "skip", reason:format(facts.older_tokens, WORTH_SUMMARISING)
  elseif facts.subagents == "running" then
    return "defer", "a background subagent is running"
  elseif facts.subagents == "unknown" then
    return "defer", "the host cannot tell whether a background subagent is running"
  elseif (facts.unsettled_ms or SUBAGENT_LIFETIME) < SUBAGENT_LIFETIME then
    return "defer", "a background subagent has not reported back"
  end
  return "go", "the session has reached its threshold"
end

---@param facts HandoffFacts
---@return HandoffAnswer
return function(facts)
  local threshold = (facts.settings.handoffAdaptive and adaptive_threshold or fixed_threshold)(
    facts
  )
  if not threshold then
    return { action = "skip", reason = "the window is too small for a threshold" }
  end
  local action, reason = judge(facts, threshold)
  return {
    threshold = threshold,
    action = action,
    message_tokens = math.floor(math.max(0, threshold - facts.baseline) * START_SHARE),
    reason = reason,
  }
end
