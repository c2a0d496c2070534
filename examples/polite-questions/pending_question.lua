-- A closing courtesy is not a question, so it does not hold a handoff back.

local COURTESIES = { "anything else", "if you have any questions", "还有其他" }

---@param facts PendingQuestionFacts
---@param next fun(facts: PendingQuestionFacts): PendingQuestionAnswer
---@return PendingQuestionAnswer?
return function(facts, next)
  local lines = wk.lines(wk.trim(facts.text))
  local last = (table.remove(lines) or ""):lower()
  for _, courtesy in ipairs(COURTESIES) do
    if wk.contains(last, courtesy) then
      -- A real question may stand above it.
      return next(wk.merge(facts, { text = table.concat(lines, "\n") }))
    end
  end
  return nil
end
