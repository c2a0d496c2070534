-- A polite Japanese question often ends in a full stop.

local ENDINGS = {
  "ですか。",
  "ますか。",
  "でしょうか。",
  "ましょうか。",
  "お知らせください。",
}

---@param facts PendingQuestionFacts
---@return PendingQuestionAnswer? answer nil leaves the choice to the layer below
return function(facts)
  for _, ending in ipairs(ENDINGS) do
    if wk.ends_with(wk.trim(facts.text), ending) then
      return {
        pending = true,
        action = facts.settings.handoffPendingQuestion == "wait" and "go" or "defer",
        reason = "a question awaits your answer: the last message ends in " .. ending,
      }
    end
  end
  return nil
end
