test("a file takes one line, and its diff is left out", function()
  equal(wk.lines(decide("notice", sample("notice")).text), {
    "Changed outside your tools; re-read before use:",
    '- modified: "src/app.js"',
    '- created: "notes.md"',
  })
end)

test("a branch switch keeps the shipped wording", function()
  local head = { from = { branch = "main" }, to = { branch = "fix" } }
  local answer, origin = decide("notice", { changes = {}, head = head })
  contains(answer.text, "Git HEAD moved")
  equal(origin.layer, "builtin")
end)

test("so does a lost edit", function()
  local changes = { { path = "a", action = "modified", lost = { kept = true } } }
  contains(decide("notice", { changes = changes }).text, "watchkeep recover")
end)
