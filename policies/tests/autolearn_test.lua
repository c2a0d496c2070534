local INTERVAL = 1800000

local function due(changes)
  local facts = { turns = 0, elapsed_ms = 0, new_material = true, archives = 1 }
  return decide("autolearn", wk.merge(facts, changes)).run
end

test("either enough messages or enough time makes a pass due", function()
  equal(due({ turns = 20 }), true)
  equal(due({ elapsed_ms = INTERVAL }), true)
  equal(due({ turns = 19, elapsed_ms = INTERVAL - 1 }), false)
  equal(due({ turns = 2, settings = { autolearnTurns = 2 } }), true)
end)

test("there must be new material and an archive", function()
  equal(due({ turns = 99, elapsed_ms = 9 * INTERVAL, new_material = false }), false)
  equal(due({ turns = 99, elapsed_ms = 9 * INTERVAL, archives = 0 }), false)
end)

test("after failures the pause doubles, however many messages follow, but not for ever", function()
  equal(due({ turns = 99, failures = 1, elapsed_ms = INTERVAL - 1 }), false)
  equal(due({ turns = 99, failures = 1, elapsed_ms = INTERVAL }), true)
  equal(due({ turns = 99, failures = 3, elapsed_ms = 3 * INTERVAL }), false)
  equal(due({ turns = 99, failures = 50, elapsed_ms = 16 * INTERVAL }), true)
end)
