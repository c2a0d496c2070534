local function change(path, more)
  return wk.merge({ path = path, action = "modified" }, more or {})
end

local function earns_step(facts)
  return decide("changes", wk.merge({ changes = {}, stopping = true }, facts)).extra_step
end

local MOVE = { from = { branch = "main" }, to = { branch = "fix" } }
local COMMIT = { from = { branch = "main", commit = "1" }, to = { branch = "main", commit = "2" } }
local OWN_MOVE = wk.merge(COMMIT, { shell = true })
local STRAY = { shell = true, stray = true }

local function many(count, form, more)
  local changes = {}
  for index = 1, count do
    changes[index] = change(form:format(index), more)
  end
  return changes
end

test("paths are listed in order up to the limit, and the rest counted", function()
  local changes = { change("c", { read = true }), change("a"), change("b") }
  local answer = decide("changes", { changes = changes, settings = { maxNoticePaths = 2 } })
  equal(answer.list, { "c", "a" })
  equal(answer.count, { "b" })
end)

test("of what the agent's own command changed, only read files are listed", function()
  local changes = { change("a", { shell = true, read = true }), change("b", { shell = true }) }
  local answer = decide("changes", { changes = changes })
  equal(answer.list, { "a" })
  equal(answer.count, { "b" })
end)

test("a path is muted after five listings", function()
  local changes = { change("a", { listings = 4 }), change("b", { listings = 5 }) }
  local answer = decide("changes", { changes = changes })
  equal(answer.list, { "a" })
  equal(answer.mute, { "b" })
end)

test("the agent's own move of HEAD is told only along with files", function()
  equal(decide("changes", { changes = {}, head = MOVE }).head, true)
  equal(decide("changes", { changes = {}, head = OWN_MOVE }).head, false)
  equal(decide("changes", { changes = { change("a") }, head = OWN_MOVE }).head, true)
end)

test(
  "a switch of branch during a command is told, and so is any move that it did not make",
  function()
    equal(decide("changes", { changes = {}, head = wk.merge(MOVE, { shell = true }) }).head, true)
    equal(decide("changes", { changes = {}, head = wk.merge(COMMIT, STRAY) }).head, true)
    equal(earns_step({ head = wk.merge(COMMIT, STRAY) }), true)
  end
)

test("an edit during a build is named, and the build's files are counted", function()
  for _, form in ipairs({ "dist/%d.js", "dist/%d/index.js", "src/generated/%d.js" }) do
    local changes = many(20, form, STRAY)
    table.insert(changes, change("src/a.js", STRAY))
    local answer = decide("changes", { changes = changes })
    equal({ answer.list, #answer.count }, { { "src/a.js" }, 20 })
  end
end)

test(
  "an unread file that two of the agent's commands have changed is no news after that",
  function()
    local changes = {
      change("a", { strays = 1 }),
      change("b", { strays = 2 }),
      change("c", { strays = 2, action = "deleted" }),
    }
    local answer = decide("changes", { changes = changes })
    equal({ answer.list, answer.count }, { { "a", "c" }, {} })
  end
)

test("unread files that come with a move of HEAD are named only if they are few", function()
  equal(#decide("changes", { changes = many(5, "%d"), head = COMMIT }).list, 5)
  local changes = many(6, "%d")
  equal(#decide("changes", { changes = changes }).list, 6)
  table.insert(changes, 1, change("a", { read = true }))
  equal(decide("changes", { changes = changes, head = COMMIT }).list, { "a" })
end)

test("a lost edit comes first, is never muted or counted, and earns an extra step", function()
  local lost = change("b", { lost = true, shell = true, ignored = true, listings = 9 })
  local changes = { change("a", { read = true }), lost }
  equal(decide("changes", { changes = changes, settings = { maxNoticePaths = 1 } }).list, { "b" })
  equal(earns_step({ changes = { lost } }), true)
end)

test("a read file, a move of HEAD or lost coverage earns an extra step", function()
  equal(earns_step({ changes = { change("a", { read = true }) } }), true)
  equal(earns_step({ head = MOVE }), true)
  equal(earns_step({ gap = "failed" }), true)
end)

test("anything else waits for the next turn", function()
  equal(earns_step({ changes = { change("a") } }), false)
  equal(earns_step({ changes = { change("a", { read = true, ignored = true }) } }), false)
  equal(earns_step({ changes = { change("a", { read = true, action = "unverified" }) } }), false)
  equal(earns_step({ head = OWN_MOVE }), false)
end)

test("with extraStepFor any, every change earns one", function()
  equal(earns_step({ changes = { change("a") }, settings = { extraStepFor = "any" } }), true)
  equal(earns_step({ settings = { extraStepFor = "any" } }), false)
end)
