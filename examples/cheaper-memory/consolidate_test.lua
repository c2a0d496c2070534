test("a short session ends without a pass", function()
  local ending = { turns = 1, elapsed_ms = wk.hours(3), trigger = "end" }
  equal(decide("consolidate", wk.merge(ending, { pending = 7 })).run, false)
  equal(decide("consolidate", wk.merge(ending, { pending = 8 })).run, true)
end)

test("a busy one gets a pass every fifteen turns", function()
  equal(decide("consolidate", { turns = 14, elapsed_ms = wk.hours(1), pending = 40 }).run, false)
  equal(decide("consolidate", { turns = 15, elapsed_ms = wk.hours(1), pending = 40 }).run, true)
end)

test("a project may lower the daily cap", function()
  equal(settings().maxDailyTokens, 300000)
end)
