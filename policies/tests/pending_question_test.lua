local function pending(text)
  return decide("pending_question", { text = text }).pending
end

test("a last line that ends in a question mark is a question", function()
  equal(pending("Done.\nPrint the labels?\n\n"), true)
  equal(pending("现在打印标签吗？"), true)
  equal(pending("Why did it fail?\nThe file was missing."), false)
  equal(pending(""), false)
end)

test("emphasis, quotes and brackets may follow the mark", function()
  equal(pending('**"Print the labels?"** '), true)
  equal(pending("【（现在打印吗？）】》\r\n"), true)
  equal(pending("**Print the labels?\u{A0}**"), true)
end)

test("characters that share bytes with those are not taken for them", function()
  equal(pending("打印完成！"), false)
  equal(pending("真的？。"), false)
  equal(pending("真的？「"), false)
  equal(pending("All green 🎉"), false)
  equal(pending("🎉 Ship it?"), true)
end)

test("fenced code is not read", function()
  equal(pending("Run this:\n```sql\nSELECT * FROM t WHERE id = ?\n```"), false)
  equal(pending("Apply this?\n~~~\nlet me know\n~~~\n"), true)
  equal(pending("See:\n````\n```\nshould I?\n```\n````"), false)
  equal(pending("Cut off:\n```\nx = y ?"), false)
  equal(pending("```make``` passes.\nShip it?"), true)
end)

test("some phrases ask without a question mark", function()
  equal(pending("LET ME KNOW when to go on."), true)
  equal(pending("Tell me which approach suits you."), true)
  equal(pending("Please confirm the date."), true)
  equal(pending("方案已写好，等你确认。"), true)
  equal(pending("需要我继续的话就说一声。"), true)
end)

test("a closing courtesy awaits no answer", function()
  for _, courtesy in ipairs({
    "Let me know if you need anything else.",
    "Just let me know if you have any questions!",
    "Let me know if you'd like any changes.",
    "If you run into issues, let me know.",
    "**Anything else?** 🙂",
    "Is there anything else you'd like me to do?",
    "Would you like me to help with anything else?",
    "还有什么需要我帮忙的吗？",
    "如果还有其他需要，请告诉我。",
    "需要我做别的，随时告诉我。",
  }) do
    equal({ courtesy, pending("The tests pass. " .. courtesy) }, { courtesy, false })
  end
end)

test("a courtesy hides no real question", function()
  for _, text in ipairs({
    "Postgres or SQLite? Let me know if you have any questions.",
    "Should I delete anything else?",
    "Let me know which you prefer, or if you need anything else.",
    "Let me know if I should revert the changes.",
    "按名称排序吗？还有其他需要请告诉我。",
    "用哪个方案，还是还有其他需要？",
  }) do
    equal({ text, pending(text) }, { text, true })
  end
end)

test("a phrase must end with its word", function()
  equal(pending("Should I go on, say so."), true)
  equal(pending("The list should include basil and shall indeed."), false)
end)

test("a phrase counts only in the last 400 characters", function()
  equal(pending("let me know" .. ("好"):rep(389)), true)
  equal(pending("let me know" .. ("好"):rep(390)), false)
end)

test("a question defers the handoff, unless the setting says to carry it over", function()
  equal(decide("pending_question", { text = "Go on?" }).action, "defer")
  equal(decide("pending_question", { text = "Done." }).action, "go")
  local facts = { text = "Go on?", settings = { handoffPendingQuestion = "wait" } }
  equal(decide("pending_question", facts).action, "go")
  equal(decide("pending_question", facts).pending, true)
end)
