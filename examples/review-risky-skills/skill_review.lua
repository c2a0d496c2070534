-- A learnt skill that deploys or destroys is kept as a candidate, for a person to approve.

local RISKY = { "terraform apply", "kubectl delete", "drop table", "push --force", "rm -rf" }

---@param facts SkillReviewFacts
---@param next fun(facts: SkillReviewFacts): SkillReviewAnswer
---@return SkillReviewAnswer
return function(facts, next)
  local answer, body = next(facts), facts.body:lower()
  for _, command in ipairs(RISKY) do
    if answer.action == "publish" and not facts.approved and wk.contains(body, command) then
      return { action = "candidate", reason = "it runs " .. wk.quote(command) }
    end
  end
  return answer
end
