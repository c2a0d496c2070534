-- An offer of extra work can go unanswered, so it does not hold a handoff back.

local OFFERS = { "would you like me to also", "do you also want", "要不要顺便" }

---@param facts PendingQuestionFacts
---@param next fun(facts: PendingQuestionFacts): PendingQuestionAnswer
---@return PendingQuestionAnswer?
return function(facts, next)
  local lines = wk.lines(wk.trim(facts.text))
  local last = (table.remove(lines) or ""):lower()
  for _, offer in ipairs(OFFERS) do
    if wk.contains(last, offer) then
      -- A real question may stand above it.
      return next(wk.merge(facts, { text = table.concat(lines, "\n") }))
    end
  end
  return nil
end
