-- Is a skills pass due? A workflow shows only over several sessions, so passes are rare.

-- After each failure in a row the pause doubles, up to this many intervals.
local LONGEST_PAUSE = 16

---@param facts AutolearnFacts
---@return AutolearnAnswer
return function(facts)
  local turns, interval = facts.settings.autolearnTurns, facts.settings.autolearnIntervalMs
  local failures = facts.failures or 0
  local pause = interval * math.min(2 ^ (failures - 1), LONGEST_PAUSE)
  -- Nearly every session runs commands, so they count only once much has been said.
  local has_commands = facts.new_commands and facts.turns >= turns

  if not (facts.new_material or has_commands) then
    return { run = false, reason = "memory and context have not changed since the last pass" }
  elseif facts.archives == 0 then
    return { run = false, reason = "there is no archived session to serve as evidence" }
  elseif failures > 0 and facts.elapsed_ms < pause then
    return { run = false, reason = "pausing after " .. wk.count(failures, "failed attempt") }
  elseif facts.turns >= turns then
    return { run = true, reason = wk.count(facts.turns, "message") .. " since the last pass" }
  elseif facts.elapsed_ms >= interval then
    return { run = true, reason = "there is new material, and the interval has passed" }
  end
  local reason = "the last pass was recent, and only %d of %d messages have followed it"
  return { run = false, reason = reason:format(facts.turns, turns) }
end
