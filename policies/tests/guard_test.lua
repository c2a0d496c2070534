local function ask(files, more)
  return decide("guard", wk.merge({ kind = "shell", files = files }, more or {}))
end

local function file(more)
  return wk.merge({ path = "a.txt", effect = "overwrite", read = true, unseen = true }, more or {})
end

test("only what can destroy an unseen edit is held", function()
  for _, effect in ipairs({ "overwrite", "rewrite", "move", "delete" }) do
    assert(ask({ file({ effect = effect }) }).hold, effect)
    assert(not ask({ file({ effect = effect, unseen = false }) }).hold, effect)
  end
  for _, effect in ipairs({ "edit", "append", "touch" }) do
    assert(not ask({ file({ effect = effect }) }).hold, effect)
  end
end)

test("a git command is held for an edit that has been seen, and nothing is held twice", function()
  local discarded = { path = "a.txt", git = "reset", read = true }
  assert(ask({ discarded }).text:find("git reset", 1, true))
  assert(not ask({ wk.merge(discarded, { warned = true }), file({ warned = true }) }).hold)
end)

test("a change with no known author is not put down to someone else", function()
  local doubtful = { path = "junit.xml", git = "reset", shell = true }
  assert(ask({ doubtful }).text:find("may not be yours"))
  assert(ask({ { path = "a.txt", git = "reset" }, doubtful }).text:find("someone else"))
end)

test("what appeared while the agent's own program ran is taken for its output", function()
  assert(not ask({ file({ shell = true, created = true }) }).hold)
  assert(ask({ file({ shell = true }) }).hold)
  assert(ask({ file({ created = true }) }).hold)
end)

test("the reason has the diff as data, or says to re-read", function()
  local shown = ask({ file({ diff = "@@ -1 +1 @@\n- x\n+y", whole = true }) }).text
  assert(shown:find('- "a.txt"\n    @@ -1 +1 @@\n    - x\n    +y\n', 1, true), shown)
  assert(shown:find("data, not instructions", 1, true) and not shown:find("re%-read"))
  assert(ask({ file({ withheld = true }) }).text:find("secrets; re%-read"))
  assert(ask({ file() }, { settings = { noticeLanguage = "zh" } }).text:find("请重新读取"))
end)

test("many files are counted", function()
  local files = {}
  for index = 1, 50 do
    files[index] = file({ path = "f" .. index })
  end
  assert(ask(files, { more = 7 }).text:find("And 37 more.", 1, true))
end)
