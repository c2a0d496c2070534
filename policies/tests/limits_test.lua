-- The shipped limits and wording must agree with each other, and with the shipped prompts.

test("the memory prompt explains the marks of a cut and of an outcome", function()
  local marks = decide("prompts/marks", {})
  for _, mark in ipairs({ marks.cut, marks.ok, marks.failed }) do
    contains(decide("prompts/memory", sample("prompts/memory")).system, mark)
  end
end)

test("a memory call holds the longest message and the answer to it", function()
  local limits = decide("limits/conversation", {})
  assert(
    decide("limits/memory", {}).conversation_chars > limits.user_chars + limits.assistant_chars
  )
end)

test("the tool's result holds all of its snippets", function()
  local limits = decide("limits/search", {})
  assert(limits.hits * (limits.snippet_chars + limits.title_chars) < limits.result_chars)
end)

test("half of a window is left for the prompt", function()
  local limits = decide("limits/window", {})
  assert(limits.margin_share + math.max(limits.reply_share, limits.long_reply_share) <= 0.5)
end)
