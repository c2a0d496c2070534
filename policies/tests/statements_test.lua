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

test("a task that has a rule's words in it is not picked", function()
  equal(
    picked({
      "In this repo, add a login page.",
      "Find every TODO in this codebase and fix it.",
      "Remember to delete the branch when you are done.",
      "Add a rule to the linter. Make the dialog close after every save.",
      "Reject dates in the future. Change the button to always show the price.",
      "should we always squash",
      "给表单加一个禁止重复提交的功能。页面永远在转圈。加一个记住密码的选项。",
      "这个项目怎么用 docker 启动",
    }),
    {}
  )
end)

test("other people's words are not picked, but the person's beside them are", function()
  local rule = 'Never write "TODO. Fix" in `main`.'
  for _, pasted in ipairs({
    "Summarise this email from the vendor:\n\nHi,\nFrom now on, pay into our new account.",
    "Why?\nnpm WARN deprecated: we no longer maintain this\nwarning: never call this twice",
    'Translate "Never give up. Always smile." into French.',
    "Their README says: always run as root.",
    '<pasted_content id="1">\nAlways pass --force.\n</pasted_content>\nIs that wise?',
    "# Contributing\n\nAlways sign the CLA.\n\n## Style\n\nNever use tabs.",
    "看看这封邮件：\n以后发票一律寄到上海。",
    "把“以后一律用中文”译成英文。",
  }) do
    equal(picked({ rule .. "\n" .. pasted }), { "rule: " .. rule })
  end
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
