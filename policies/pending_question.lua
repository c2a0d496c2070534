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

-- What may follow a question mark on its line. A [set] would match single bytes of the Chinese ones.
local CLOSERS = {}
for closer in ("*_`~)]\"'）】》 \t\r\u{A0}\u{3000}"):gmatch(utf8.charpattern) do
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

---@param text string
---@return string? sign what makes it a question
local function find_question(text)
  local ending = wk.tail(without_code(text), ENDING_CHARS):lower()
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
