local function words(facts)
  return decide("prompts/handoff", wk.merge(sample("prompts/handoff"), facts))
end

test("the summary is asked for under six headings, in the handoff's language", function()
  for language, headings in pairs({
    en = "## Goal|## Current state|## Decisions|## Files|## Next steps|## Open questions",
    zh = "## 目标|## 当前状态|## 决策|## 文件|## 下一步|## 未决问题",
  }) do
    local answer, asked = decide("prompts/summary", { language = language }), {}
    for heading in answer.request:gmatch("## [^\n]+") do
      asked[#asked + 1] = heading
    end
    equal(table.concat(asked, "|"), headings)
    equal(answer.headings, asked)
    contains(answer.system, "900")
  end
end)

test("a regional code gets its language's words, and an unknown one English", function()
  equal(words({ language = "zh-tw" }).language, "zh")
  equal(words({ language = "fr" }).language, "en")
end)

test("each cause for waiting is named, and replaces the next step", function()
  contains(words({}).ending, "take the next step")
  local ending = words({ wait_for = { "question", "permissions", "plan" } }).ending
  for _, part in ipairs({ "not answered", "permissions", "plan mode", "wait for the user" }) do
    contains(ending, part)
  end
  lacks(ending, "next step")
end)

test("the message admits what it lacks", function()
  contains(words({ left_out = 3 }).before_user_messages, "3 more did not fit")
  contains(words({ archived = false }).opening, "may be absent")
  lacks(words({}).opening, "may be absent")
end)
