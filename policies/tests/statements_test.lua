local function picked(messages, earlier)
  local found = {}
  local answer = decide("statements", { messages = messages, earlier = earlier or {} })
  for index, statement in ipairs(answer.statements) do
    found[index] = statement.kind .. ": " .. statement.text
  end
  return found
end

test("a standing rule is picked, without the task beside it", function()
  for _, rule in ipairs({
    "Always run `make check` before you commit.",
    "Please never push to main!",
    "From now on, write commit messages in the imperative.",
    "Oh, and remember: the gearbox tests need a serial port.",
    "We use pnpm, not npm.",
    "In this repo prices are whole cents, e.g. 1999 for $19.99.",
    "Don’t use lodash any more.",
    "All public functions must have a docstring.",
    "以后提交前先跑测试。",
    "注释一律用中文。",
    "请记住，端口是 8443。",
    "永远不要修改生成的文件！",
  }) do
    equal(picked({ "Fix the clutch. " .. rule .. " Then report." }), { "rule: " .. rule })
  end
end)

test("what may be about the task is only a request", function()
  equal(picked({ "Don't touch the parser." }), { "request: Don't touch the parser." })
  equal(picked({ "修好离合器。不要动解析器。" }), { "request: 不要动解析器。" })
end)

test("reports, questions, pasted text and words for the moment are not picked", function()
  equal(
    picked({
      "The build always fails, and the server never answers.",
      "Should we always squash?",
      "I don't remember the port.",
      "Don't commit yet. For now, never mind the tests.",
      "It says:\n```\nAlways pass --force.\n```\n> Never edit this file.\n    Always true",
      "做完以后告诉我。测试总是失败。要不要加薄荷？暂时不要提交。",
    }),
    {}
  )
end)

test("a rule takes along what it points at", function()
  local list = "Remember these:\n- tabs\n- no semicolons"
  equal(picked({ list .. "\n\nNow fix the clutch." }), { "rule: " .. list })
  local pointing = "The port is 8443. Remember that."
  equal(picked({ "Fix the clutch. " .. pointing }), { "rule: " .. pointing })
end)

test("words that take a rule back are picked, right after it or if they name it", function()
  local rule = "Always indent with tabs."
  for _, words in ipairs({ "Scratch that.", "Actually, use spaces.", "算了，还是用空格。" }) do
    equal(picked({ rule, words })[2], "correction: " .. words)
    equal(picked({ words }, { { text = rule, is_last = true } }), { "correction: " .. words })
    equal(picked({ rule, "Fix the clutch.", words }), { "rule: " .. rule })
  end
  local earlier =
    { { text = rule, is_last = false }, { text = "注释一律用中文。", is_last = false } }
  equal(
    picked(
      { "Tabs are no longer wanted. Drop the old table.", "注释可以用英文。" },
      earlier
    ),
    { "correction: Tabs are no longer wanted.", "correction: 注释可以用英文。" }
  )
end)
