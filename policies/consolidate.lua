-- Is a memory pass due? Passes cost tokens, so they are spaced out, but no conversation is left
-- behind: a short session gets its pass when it goes quiet, ends, or another one opens.

-- After this many failures in a row, only new conversation or /context-update tries again.
local MAX_FAILURES = 3
-- A session that seems to have stated a rule counts as quiet sooner, since others wait for the rule.
local QUIET_AFTER_RULE_MS = 20000

---@param facts ConsolidateFacts
---@return ConsolidateAnswer
return function(facts)
  local turns, interval = facts.settings.consolidateTurns, facts.settings.consolidateIntervalMs
  local failures = facts.failures or 0

  if facts.trigger == "end" then
    return { run = true, reason = "the session is ending" }
  elseif facts.turns >= turns and facts.elapsed_ms >= interval then
    return { run = true, reason = wk.count(facts.turns, "message") .. " since the last pass" }
  elseif failures >= MAX_FAILURES then
    return { run = false, reason = ("%d passes in a row have failed"):format(failures) }
  elseif facts.trigger == "open" then
    return { run = true, reason = "an earlier session left conversation pending" }
  end

  local pause = interval * 2 ^ failures
  local quiet_ms = (facts.rules or 0) > 0 and math.min(interval, QUIET_AFTER_RULE_MS) or interval
  local wait_ms = math.max(quiet_ms - (facts.idle_ms or 0), pause - facts.elapsed_ms)
  if wait_ms <= 0 then
    return { run = true, reason = "the session has gone quiet" }
  elseif facts.turns >= turns then
    return { run = false, wait_ms = wait_ms, reason = "the last pass was too recent" }
  end
  local reason = ("only %d of %d messages since the last pass"):format(facts.turns, turns)
  return { run = false, wait_ms = wait_ms, reason = reason }
end
