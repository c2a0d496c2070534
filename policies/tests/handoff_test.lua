local function at(window, tokens, more)
  local facts = more or {}
  facts.window, facts.baseline, facts.tokens = window, facts.baseline or 6000, tokens
  return decide("handoff", facts)
end

local function fixed(settings)
  settings.handoffAdaptive = false
  return { settings = settings }
end

test("the adaptive threshold grows with the window, up to the two budgets", function()
  equal(at(65536, 0).threshold, 37576)
  equal(at(128000, 0).threshold, 68808)
  equal(at(200000, 0).threshold, 90000)
  equal(at(1000000, 0).threshold, 90000)
end)

test("a window with no room for an older part has no adaptive threshold", function()
  equal(at(54384, 0).threshold, 34000)
  equal(at(54383, 50000).threshold, nil)
  equal(at(54383, 50000).action, "skip")
  equal(at(128000, 0, { baseline = 90000 }).threshold, nil)
end)

test("a fixed threshold is a share of the window or a count, short of the window's end", function()
  equal(at(128000, 0, fixed({})).threshold, 51200)
  equal(at(65536, 0, fixed({ handoffThresholdRatio = 0.6 })).threshold, 39322)
  equal(at(20000, 0, fixed({ handoffThresholdRatio = 0.95 })).threshold, 16000)
  equal(at(1000000, 0, fixed({ handoffThresholdTokens = 400000 })).threshold, 400000)
  equal(at(128000, 0, fixed({ handoffThresholdTokens = 400000 })).threshold, 124000)
  equal(at(4000, 0, fixed({})).threshold, nil)
end)

test("it goes at the threshold and not a token before", function()
  equal(at(128000, 68807).action, "skip")
  equal(at(128000, 68808).action, "go")
end)

test("a small older part is not worth a summary", function()
  equal(at(128000, 70000, { older_tokens = 7999 }).action, "skip")
  contains(at(128000, 70000, { older_tokens = 7999 }).reason, "7999")
  equal(at(128000, 70000, { older_tokens = 8000 }).action, "go")
end)

test("it waits for background subagents, also when nobody can tell", function()
  equal(at(128000, 70000, { subagents = "running" }).action, "defer")
  equal(at(128000, 70000, { subagents = "unknown" }).action, "defer")
  equal(at(128000, 70000, { subagents = "none" }).action, "go")
end)

test("a subagent known only from the log counts for an hour", function()
  equal(at(128000, 70000, { unsettled_ms = wk.minutes(59) }).action, "defer")
  equal(at(128000, 70000, { unsettled_ms = wk.minutes(60) }).action, "go")
end)

test("a failure holds it back for five minutes", function()
  equal(at(128000, 70000, { since_failure_ms = wk.minutes(5) - 1 }).action, "defer")
  equal(at(128000, 70000, { since_failure_ms = wk.minutes(5) }).action, "go")
end)

test("three handoffs in a row are the most without a person", function()
  equal(at(128000, 70000, { in_a_row = 2 }).action, "go")
  equal(at(128000, 70000, { in_a_row = 3 }).action, "skip")
end)

test("the first message leaves the new session a quarter of its room", function()
  equal(at(200000, 0).message_tokens, 63000)
  equal(at(50000, 0, fixed({ handoffThresholdRatio = 0.1 })).message_tokens, 0)
end)

test("a goal that runs or has just stopped defers a handoff that is due", function()
  for _, goal in ipairs({ "running", "paused", "blocked" }) do
    equal(at(128000, 70000, { goal = goal }).action, "defer")
    contains(at(128000, 70000, { goal = goal }).reason, goal)
    equal(at(128000, 20000, { goal = goal }).action, "skip")
  end
end)
