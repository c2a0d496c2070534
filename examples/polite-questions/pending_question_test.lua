local function is_pending(text)
  return decide("pending_question", { text = text }).pending
end

test("a courtesy awaits no answer", function()
  equal(is_pending("The tests pass.\n\nAnything else? 🙂"), false)
  equal(is_pending("测试已通过。\n还有其他需要吗？"), false)
end)

test("a real question does, with or without a courtesy below it", function()
  equal(is_pending("Shall I drop the table?"), true)
  equal(is_pending("Shall I drop the table?\nLet me know if you have any questions."), true)
end)
