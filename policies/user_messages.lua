-- Which of the user's own messages are carried on word for word, when they do not all fit?

-- What marks a standing rule. Lua patterns, matched in lower case; the English ones as whole words.
-- stylua: ignore
local WORDS = {
  "always", "never", "must", "mustn't", "don't", "dont", "do not", "should not", "shouldn't",
  "avoid", "only", "rules?", "from now on", "every time", "whenever", "remember", "make sure",
  "prefer", "instead of", "not allowed", "forbidden", "required?", "stick to", "under no",
}
-- stylua: ignore
local CHINESE = {
  "必须", "务必", "一定要", "一律", "始终", "总是", "永远", "每次", "以后", "今后", "从现在",
  "不要", "不得", "不能", "不许", "不准", "禁止", "严禁", "切勿", "请勿", "绝不", "千万", "避免",
  "只能", "只用", "都要", "统一", "记住", "记得", "规则", "规定", "约定",
}

---@param message string
---@return boolean
local function states_a_rule(message)
  local said = message:lower():gsub("’", "'"):gsub("要不要", ""):gsub("能不能", "")
  local words = " " .. said:gsub("[^%a']+", " ") .. " "
  for _, word in ipairs(WORDS) do
    if words:find(" " .. word .. " ") then
      return true
    end
  end
  for _, phrase in ipairs(CHINESE) do
    if wk.contains(said, phrase) then
      return true
    end
  end
  return false
end

---@param facts UserMessagesFacts
---@return UserMessagesAnswer
return function(facts)
  local messages, rules, others = facts.messages, {}, {}
  for position = #messages, 2, -1 do
    table.insert(states_a_rule(messages[position]) and rules or others, position)
  end
  -- A pasted log can say "must" too, and would push out many a real rule.
  table.sort(rules, function(a, b)
    return #messages[a] < #messages[b] or (#messages[a] == #messages[b] and a < b)
  end)
  local order = { messages[1] and 1 }
  table.move(rules, 1, #rules, #order + 1, order)
  table.move(others, 1, #others, #order + 1, order)
  return {
    order = order,
    rules = rules,
    reason = ("the first, then %s, then the newest"):format(wk.count(#rules, "rule")),
  }
end
