local function change(path, more)
  return wk.merge({ path = path, action = "modified" }, more or {})
end

local function earns_step(facts)
  return decide("changes", wk.merge({ changes = {}, stopping = true }, facts)).extra_step
end

local MOVE = { from = { branch = "main" }, to = { branch = "fix" } }
local OWN_MOVE = wk.merge(MOVE, { shell = true })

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
