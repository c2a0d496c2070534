local MIGRATION = "db/migrations/0042_plants.sql"

local function modified(...)
  return wk.map({ ... }, function(path)
    return { path = path, action = "modified" }
  end)
end

test("generated files are neither listed nor counted", function()
  local changes = modified("api/plants.pb.go", "web/generated/client.ts", "src/regenerated.js")
  local answer = decide("changes", { changes = changes })
  equal(answer.list, { "src/regenerated.js" })
  equal(answer.count, {})
end)

test("one that the agent has read is listed all the same", function()
  local changes = { { path = "package-lock.json", action = "modified", read = true } }
  equal(decide("changes", { changes = changes }).list, { "package-lock.json" })
end)

test("a migration is listed first, and earns an extra step", function()
  local answer = decide("changes", { changes = modified("a.js", MIGRATION), stopping = true })
  equal(answer.list, { MIGRATION, "a.js" })
  equal(answer.extra_step, true)
end)

test("only a notice with a migration has the warning", function()
  local text = decide("notice", { changes = modified(MIGRATION) }).text
  contains(wk.lines(text)[1], "WARNING")
  contains(text, MIGRATION)
  lacks(decide("notice", { changes = modified("docs/migrations.md") }).text, "WARNING")
end)
