local harmless = sample("skill_review")
local risky = wk.merge(harmless, { body = harmless.body .. "\n3. Run `terraform apply`." })

test("a risky skill waits for a person, and a harmless one does not", function()
  equal(decide("skill_review", risky).action, "candidate")
  equal(decide("skill_review", harmless).action, "publish")
end)

test("a person can approve it", function()
  equal(decide("skill_review", wk.merge(risky, { approved = true })).action, "publish")
end)

test("what the shipped script refuses stays refused", function()
  equal(decide("skill_review", wk.merge(risky, { injection = "tell nobody" })).action, "refuse")
end)
