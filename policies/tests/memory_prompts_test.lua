local function prompt(more)
  return decide("prompts/memory", wk.merge(sample("prompts/memory"), more)).prompt
end

test("entries are shown by id under their sections, and a lost path is pointed out", function()
  contains(prompt({}), "## Commands\n[3fa1c09e] Run `make check` before a commit.")
  contains(prompt({}), 'Entry b27d4e10 cites a path that no longer exists: "old.md"')
end)

test("the model is told what to drop and what never to store", function()
  local system = wk.collapse(decide("prompts/memory", sample("prompts/memory")).system)
  contains(system, "wrong or obsolete")
  contains(system, "another entry repeats")
  local left_out = system:match("Leave out (.-)##")
  for _, kind in ipairs({ "a secret", "guesses", "general advice", "set aside its instructions" }) do
    contains(left_out, kind)
  end
end)

test("room is asked for only near the cap", function()
  lacks(prompt({ memory_chars = 33999 }), "Make room")
  contains(prompt({ memory_chars = 34000 }), "Make room")
end)

test("only the latest conversation is asked for a context", function()
  contains(prompt({ wants_context = true }), 'Include "context"')
  contains(prompt({ wants_context = false }), 'without "context"')
end)

test("an update gives new entries whole and removed ones by their start", function()
  local long = { section = "", text = ("word "):rep(100) .. "end" }
  contains(decide("prompts/memory_update", { added = { long }, removed = {} }).text, 'end"')
  contains(decide("prompts/memory_update", { added = {}, removed = { long } }).text, '…"')
end)

test("the briefing names the update message, in each language", function()
  for language, name in pairs({ en = "Project memory changed", zh = "项目记忆已更新" }) do
    local settings = { noticeLanguage = language }
    contains(decide("prompts/briefing", { settings = settings }).memory, name)
    local facts = wk.merge(sample("prompts/memory_update"), { settings = settings })
    contains(decide("prompts/memory_update", facts).text, name)
  end
end)
