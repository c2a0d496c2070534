-- Is a model's reply applied to the memory, or held until a person has looked at it? One bad reply
-- should not be able to empty the memory, or to plant orders for every later session.

-- A reply is held if it retires or revises more entries than both of these allow.
local FREE_CHANGES = 5
local ONE_IN = 3

---@param facts MemoryReviewFacts
---@return MemoryReviewAnswer
return function(facts)
  if facts.injection then
    local reason = "it adds wording that tries to steer an agent: " .. wk.quote(facts.injection)
    return { action = "hold", reason = reason }
  end
  local changed = #(facts.retire or {}) + #(facts.revise or {})
  local reason = ("it retires or revises %d of %d entries"):format(changed, facts.entries)
  local is_sweeping = changed > FREE_CHANGES and changed * ONE_IN > facts.entries
  return { action = is_sweeping and "hold" or "apply", reason = reason }
end
