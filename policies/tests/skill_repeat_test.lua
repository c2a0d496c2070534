local function repeats(name, other, more)
  local likeness = { name = 0, description = 0, body = 0 }
  local facts = wk.merge({ name = name, other = other, likeness = likeness }, more or {})
  return decide("skill_repeat", facts).repeats
end

test("a number, a filler, an ending or another order makes no new name", function()
  for _, name in ipairs({
    "run-migration",
    "run-migrations-v2",
    "run-migrations2",
    "running-migrations",
    "how-to-run-the-migrations",
    "migrations-run",
    "run-migrations-workflow",
  }) do
    equal(repeats(name, "run-migrations"), true)
  end
end)

test("a neighbour is another skill", function()
  for _, name in ipairs({ "write-migrations", "run-tests", "run-migrations-backwards" }) do
    equal(repeats(name, "run-migrations"), false)
  end
  equal(repeats("2024", "2025"), false)
end)

test("the same commands are the same steps, in whatever words", function()
  equal(repeats("ship", "release", { commands = 0.8 }), true)
  equal(repeats("ship", "release", { commands = 0.5 }), false)
end)

test("of two revisions only the change counts", function()
  equal(decide("skill_repeat", { name = "ship", other = "ship", change = 0.9 }).repeats, true)
  equal(decide("skill_repeat", { name = "ship", other = "ship", change = 0.5 }).repeats, false)
end)
