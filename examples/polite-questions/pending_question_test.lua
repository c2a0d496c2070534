local function is_pending(text)
  return decide("pending_question", { text = text }).pending
end

test("an offer awaits no answer", function()
  equal(is_pending("The tests pass.\n\nWould you like me to also update the docs?"), false)
  equal(is_pending("测试已通过。\n要不要顺便更新文档？"), false)
end)

test("a real question does, with or without an offer below it", function()
  equal(is_pending("Shall I drop the table?"), true)
  equal(is_pending("Shall I drop the table?\nDo you also want an index?"), true)
end)
