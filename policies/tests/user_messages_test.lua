local function order(...)
  return decide("user_messages", { messages = { ... } }).order
end

test("the first message goes first, then rules, then the rest from the newest", function()
  equal(
    order("Add basil.", "Go on.", "Never edit labels.", "Thanks.", "提交前必须测试。"),
    { 1, 3, 5, 4, 2 }
  )
  equal(order(), {})
end)

test("a short rule goes before a pasted log that happens to hold such a word", function()
  equal(
    order("Start.", "error: x must be set\n" .. ("at frame\n"):rep(50), "Don’t push."),
    { 1, 3, 2 }
  )
end)

test("a part of a word, or a question, states no rule", function()
  equal(order("Start.", "Add mustard.", "要不要加薄荷", "Go on."), { 1, 4, 3, 2 })
end)
