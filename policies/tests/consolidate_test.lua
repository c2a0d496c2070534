local INTERVAL = 300000

test("a pass needs both enough messages and enough time", function()
  equal(decide("consolidate", { turns = 6, elapsed_ms = INTERVAL }).run, true)
  equal(decide("consolidate", { turns = 5, elapsed_ms = INTERVAL }).run, false)
  equal(decide("consolidate", { turns = 6, elapsed_ms = INTERVAL - 1 }).run, false)
end)

test("a short session gets its pass once it has gone quiet", function()
  local facts = { turns = 1, elapsed_ms = 10 * INTERVAL, idle_ms = 1000 }
  equal(decide("consolidate", facts).wait_ms, INTERVAL - 1000)
  facts.idle_ms = INTERVAL
  equal(decide("consolidate", facts).run, true)
end)

test("an ending or opening session does not wait", function()
  equal(decide("consolidate", { turns = 1, elapsed_ms = 0, trigger = "end" }).run, true)
  equal(decide("consolidate", { turns = 0, elapsed_ms = 0, trigger = "open" }).run, true)
end)

test("retries slow down, then stop", function()
  local facts = { turns = 0, elapsed_ms = INTERVAL, idle_ms = 9 * INTERVAL, failures = 2 }
  equal(decide("consolidate", facts).wait_ms, 3 * INTERVAL)
  facts.failures, facts.elapsed_ms = 3, 100 * INTERVAL
  local answer = decide("consolidate", facts)
  equal(answer.run, false)
  equal(answer.wait_ms, nil)
  contains(answer.reason, "failed")
end)

test("a session that has stated a rule counts as quiet sooner, but passes stay spaced", function()
  local facts = { turns = 1, elapsed_ms = wk.minutes(60), idle_ms = 0, rules = 1 }
  equal(decide("consolidate", facts).wait_ms, 20000)
  equal(decide("consolidate", wk.merge(facts, { idle_ms = 20000 })).run, true)
  equal(decide("consolidate", wk.merge(facts, { idle_ms = 20000, elapsed_ms = 30000 })).run, false)
end)
