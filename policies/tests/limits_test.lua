-- The shipped limits and wording must agree with each other, and with the shipped prompts.

test("the memory prompt explains the mark of a cut", function()
  local mark = decide("prompts/marks", {}).cut
  contains(decide("prompts/memory", sample("prompts/memory")).system, mark)
end)

test("a memory call holds several of the longest messages", function()
  local longest = decide("limits/conversation", {}).user_chars
  assert(decide("limits/memory", {}).conversation_chars >= 4 * longest)
end)

test("the tool's result holds all of its snippets", function()
  local limits = decide("limits/search", {})
  assert(limits.hits * (limits.snippet_chars + limits.title_chars) < limits.result_chars)
end)

test("half of a window is left for the prompt", function()
  local limits = decide("limits/window", {})
  assert(limits.margin_share + math.max(limits.reply_share, limits.long_reply_share) <= 0.5)
end)
