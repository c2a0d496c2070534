-- Does the assistant's last message await an answer, and does that hold a handoff back?

local ENDING_CHARS = 400

-- Lua patterns, matched in lower case. %f[%w] and %f[%W] are the start and the end of a word.
-- stylua: ignore
local PHRASES = {
  "would you like", "%f[%w]shall i%f[%W]", "%f[%w]should i%f[%W]", "do you want", "let me know",
  "your call", "awaiting your", "waiting for your",
  "which one", "which option", "which approach", "which direction", "which do you",
  "please confirm", "please choose", "please decide",
  "需要我", "要不要", "是否需要", "是否要",
  "请你确认", "请你选择", "请你决定", "等你确认", "等你回复", "等你决定",
}

-- A sentence that only offers more help, and awaits no answer.
-- stylua: ignore
local COURTESIES = {
  "^%W*anything else%W*$", "^%W*anything else i can", "^%W*any %a* ?questions%W*$",
  "^%W*is there %a+thing else", "^%W*need anything else", "^%W*what else can i",
  "^%W*do you need %a+thing else", "^%W*would you like %a+thing else", "^%W*how else can i help",
  "help %a* ?with anything else", "^%W*do you have any %a* ?questions", "^%W*how can i help",
  "还有什么.*帮", "还有其他.*帮", "还有别的.*帮", "还有什么需要", "还有其他需要", "还有别的需要",
  "还有什么问题", "还有其他问题", "还有别的问题", "还需要我做什么", "随时告诉", "随时联系", "随时找我",
  "随时问", "随时叫我",
}
-- "Let me know" is a courtesy too if it is about one of these.
-- stylua: ignore
local NOTHING_IN_PARTICULAR = {
  "anything", "something else", "questions", "issues", "problems", "trouble", "concerns", "feedback",
  "%f[%w]help", "assistance", "further", "more detail", "changes%W*$", "adjustments", "tweaks",
  "how it goes", "how that goes", "that works", "this works",
}
-- With one of these, a sentence asks for a decision however politely it ends.
-- stylua: ignore
local DECISIONS = {
  "which", "whether", "confirm", "should i%f[%W]", "shall i%f[%W]", "i should", "before i%f[%W]",
  "哪", "还是", "确认", "要不要", "是否要",
}

-- What may follow a question mark on its line. A [set] would match single bytes of the Chinese ones.
local CLOSERS = {}
for closer in ("*_`~)]\"'）】》 \t\r\n\u{A0}\u{3000}"):gmatch(utf8.charpattern) do
  CLOSERS[closer] = true
end

---@param text string
---@return string
local function without_code(text)
  local prose, open_fence = {}, nil
  for _, line in ipairs(wk.lines(text)) do
    local fence = line:match("^%s*(```+)[^`]*$") or line:match("^%s*(~~~+)")
    if not open_fence then
      open_fence = fence
      prose[#prose + 1] = not fence and line or nil
    elseif fence and wk.starts_with(fence, open_fence) then
      open_fence = nil
    end
  end
  return wk.trim(table.concat(prose, "\n"))
end

---@param ending string
---@return boolean
local function ends_in_question_mark(ending)
  local last
  repeat
    last = wk.tail(ending, 1)
    ending = ending:sub(1, #ending - #last)
  until not CLOSERS[last]
  return last == "?" or last == "？"
end

---@param sentence string
---@return boolean
local function is_courtesy(sentence)
  if wk.matches_any(sentence, DECISIONS) then
    return false
  elseif wk.contains(sentence, "let me know") then
    return wk.matches_any(sentence, NOTHING_IN_PARTICULAR)
  end
  return wk.matches_any(sentence, COURTESIES)
end

---A real question may stand before one, or after.
---@param ending string
---@return string
local function without_courtesies(ending)
  local broken = ending:gsub("([.!?][*_]*) +", "%1\n")
  for _, stop in ipairs({ "。", "！", "？" }) do
    broken = broken:gsub(stop, stop .. "\n")
  end
  local kept = {}
  for _, sentence in ipairs(wk.lines(broken)) do
    if not is_courtesy(sentence) then
      table.insert(kept, sentence)
    end
  end
  return table.concat(kept, "\n")
end

---@param text string
---@return string? sign what makes it a question
local function find_question(text)
  local ending = without_courtesies(wk.tail(without_code(text), ENDING_CHARS):lower())
  if ends_in_question_mark(ending) then
    return "ends in a question mark"
  end
  for _, phrase in ipairs(PHRASES) do
    local from, to = ending:find(phrase)
    if from then
      return "says " .. wk.quote(ending:sub(from, to))
    end
  end
  return nil
end

---@param facts PendingQuestionFacts
---@return PendingQuestionAnswer
return function(facts)
  local sign = find_question(facts.text)
  if not sign then
    return { pending = false, action = "go", reason = "the last message asks nothing" }
  end
  return {
    pending = true,
    action = facts.settings.handoffPendingQuestion == "wait" and "go" or "defer",
    reason = "a question awaits your answer: the last message " .. sign,
  }
end
