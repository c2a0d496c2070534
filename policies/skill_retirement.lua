-- Should a person be asked to retire a skill? Every session pays for its description, used or not.
-- Time alone says nothing, since the project may have been resting.

local UNUSED_DAYS = 60
local SESSIONS_PASSED_OVER = 20

---@param facts SkillRetirementFacts
---@return SkillRetirementAnswer
return function(facts)
  local days = math.floor(facts.unused_ms / wk.days(1))
  if facts.by_hand then
    return { propose = false, reason = "no model is told of it, so it costs nothing" }
  elseif days < UNUSED_DAYS or facts.passed_over < SESSIONS_PASSED_OVER then
    return { propose = false, reason = "too few days or sessions have passed without it" }
  end
  return {
    propose = true,
    reason = ("not used in %s and %s"):format(
      wk.count(days, "day"),
      wk.count(facts.passed_over, "session")
    ),
  }
end
