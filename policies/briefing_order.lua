-- Which entries of the memory does an agent get first? Those that come last give way when the
-- memory is full, and reach a host with hooks later.

-- The newest entries come first up to this length, as a new rule need not be worded like one.
local NEWEST_CHARS = 2500

-- Lua patterns, matched in lower case.
local RULE_SECTIONS = { "rule", "preference", "convention", "规则", "偏好", "约定", "规范" }
-- stylua: ignore
local RULE_WORDS = {
  "always ", "never ", "must ", "do not ", "don't ", "prefer",
  "必须", "始终", "总是", "一律", "不要", "不得", "禁止",
}

---@param entries OrderedEntry[]
---@return integer[] positions newest first, then those of unknown age in the memory's order
local function by_age(entries)
  local positions = {}
  for position in ipairs(entries) do
    positions[position] = position
  end
  table.sort(positions, function(a, b)
    return (entries[a].recency or #entries + a) < (entries[b].recency or #entries + b)
  end)
  return positions
end

---@param facts BriefingOrderFacts
---@return BriefingOrderAnswer
return function(facts)
  local newest, listed_as_rules, worded_as_rules, others = {}, {}, {}, {}
  local chars = 0
  for _, position in ipairs(by_age(facts.entries)) do
    local entry = facts.entries[position]
    chars = chars + wk.length(entry.text)
    if entry.recency and chars <= NEWEST_CHARS then
      table.insert(newest, position)
    elseif wk.matches_any(entry.section:lower(), RULE_SECTIONS) then
      table.insert(listed_as_rules, position)
    elseif wk.matches_any(entry.text:lower(), RULE_WORDS) then
      table.insert(worded_as_rules, position)
    elseif entry.recency then
      table.insert(others, position)
    end
  end
  local order = {}
  for _, group in ipairs({ newest, listed_as_rules, worded_as_rules, others }) do
    table.move(group, 1, #group, #order + 1, order)
  end
  local rules = wk.count(#listed_as_rules + #worded_as_rules, "rule")
  return { order = order, reason = ("the %d newest, then %s"):format(#newest, rules) }
end
