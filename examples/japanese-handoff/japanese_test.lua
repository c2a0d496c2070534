local function language(message)
  return decide("language", { messages = { message } }).language
end

test("kana make a conversation Japanese, and kanji alone do not", function()
  equal(language("植物の一覧にバジルを追加してください。"), "ja")
  equal(language("请添加罗勒，每两天浇一次水。"), "zh")
  equal(language("Please add basil to the plant list."), "en")
end)

test("the summary and the first message are in Japanese only for Japanese", function()
  contains(decide("prompts/summary", { language = "ja" }).request, "## 次の手順")
  contains(decide("prompts/summary", { language = "zh" }).request, "## 下一步")
  local facts = sample("prompts/handoff")
  contains(decide("prompts/handoff", facts).opening, "Handoff from session")
  facts.language, facts.wait_for = "ja", { "plan" }
  contains(decide("prompts/handoff", facts).ending, "返答を待って")
end)

test("a question with a full stop is pending", function()
  equal(
    decide("pending_question", { text = "ラベルを印刷しましょうか。" }).action,
    "defer"
  )
  equal(decide("pending_question", { text = "ラベルを印刷しました。" }).pending, false)
end)

test("a rule goes before newer messages", function()
  local messages = {
    "バジルを追加して。",
    "ラベルは編集しないでください。",
    "続けて。",
  }
  equal(decide("user_messages", { messages = messages }).order, { 1, 2, 3 })
end)
