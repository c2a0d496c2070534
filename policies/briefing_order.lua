-- Which entries of the memory does an agent get first, where a hook has no room for them all?

-- Plain text, matched in lower case.
local RULE_SECTIONS = { "rule", "preference", "convention", "规则", "偏好", "约定", "规范" }
-- stylua: ignore
local RULE_WORDS = {
  "always ", "never ", "must ", "do not ", "don't ", "prefer",
  "必须", "始终", "总是", "一律", "不要", "不得", "禁止",
}

---@param said string
---@param parts string[]
---@return boolean
local function has_any(said, parts)
  said = said:lower()
  for _, part in ipairs(parts) do
    if wk.contains(said, part) then
      return true
    end
  end
  return false
end

---@param facts BriefingOrderFacts
---@return BriefingOrderAnswer
return function(facts)
  local order, worded_as_rules = {}, {}
  for position, entry in ipairs(facts.entries) do
    if has_any(entry.section, RULE_SECTIONS) then
      table.insert(order, position)
    elseif has_any(entry.text, RULE_WORDS) then
      table.insert(worded_as_rules, position)
    end
  end
  table.move(worded_as_rules, 1, #worded_as_rules, #order + 1, order)
  return { order = order, reason = wk.count(#order, "rule") .. " first" }
end
