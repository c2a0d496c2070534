-- Publish a proposed skill, keep it for a person to review, or refuse it. Every later session reads
-- a published skill's description, so it must have been seen more than once and must be new.

local SESSIONS_TO_PUBLISH = 2

-- Two skills are one if their bodies are this alike, or their names, descriptions and bodies are
-- on average. 0 is no word in common, and 1 is the same words.
local SAME_BODY = 0.8
local SAME_OVERALL = 0.6

---@param facts SkillReviewFacts
---@return string? name
local function duplicate_in(facts)
  for _, other in ipairs(facts.similar or {}) do
    local alike = other.likeness
    if
      alike.body >= SAME_BODY or (alike.name + alike.description + alike.body) / 3 >= SAME_OVERALL
    then
      return (other.candidate and "the candidate " or "the skill ") .. other.name
    end
  end
  return nil
end

---@param facts SkillReviewFacts
---@return SkillReviewAnswer
return function(facts)
  local duplicate, sessions = duplicate_in(facts), #facts.evidence

  if facts.injection then
    return {
      action = "refuse",
      reason = "it has prompt-injection phrasing: " .. wk.quote(facts.injection),
    }
  elseif duplicate then
    return { action = "refuse", reason = "it is nearly the same as " .. duplicate }
  elseif facts.approved then
    return { action = "publish", reason = "a person approved it" }
  elseif sessions == 0 then
    return { action = "refuse", reason = "it cites no archived session as evidence" }
  elseif facts.revision then
    return { action = "candidate", reason = "it corrects the skill of that name" }
  elseif sessions < SESSIONS_TO_PUBLISH then
    return { action = "candidate", reason = "seen in only " .. wk.count(sessions, "session") }
  elseif facts.candidate then
    return { action = "candidate", reason = "the model asked for a person to review it" }
  end
  return { action = "publish", reason = "seen in " .. wk.count(sessions, "session") }
end
