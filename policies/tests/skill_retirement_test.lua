local function proposes(days, passed_over, by_hand)
  local facts = { unused_ms = wk.days(days), passed_over = passed_over, by_hand = by_hand }
  return decide("skill_retirement", wk.merge(sample("skill_retirement"), facts)).propose
end

test("it takes both time and sessions", function()
  equal(proposes(60, 20, false), true)
  equal(proposes(59, 500, false), false)
  equal(proposes(500, 19, false), false)
end)

test("a skill that only people call up is left alone", function()
  equal(proposes(500, 500, true), false)
end)
