-- When the user's messages do not all fit, rules stated in Japanese follow the first message.

local RULES = {
  "必ず",
  "絶対",
  "常に",
  "禁止",
  "ないで",
  "てはいけ",
  "こと。",
  "ルール",
  "今後",
}

---@param message string
---@return boolean
local function states_a_rule(message)
  return #wk.filter(RULES, function(phrase)
    return wk.contains(message, phrase)
  end) > 0
end

---@param facts UserMessagesFacts
---@param next fun(facts: UserMessagesFacts): UserMessagesAnswer
---@return UserMessagesAnswer
return function(facts, next)
  local answer, first, rest = next(facts), {}, {}
  for _, position in ipairs(answer.order) do
    table.insert(
      (position == 1 or states_a_rule(facts.messages[position])) and first or rest,
      position
    )
  end
  answer.order = table.move(rest, 1, #rest, #first + 1, first)
  return answer
end
