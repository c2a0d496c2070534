-- Spends no memory pass on a quick question. Its messages stay pending, and go into the next pass.

local FEWEST_MESSAGES = 8

---@param facts ConsolidateFacts
---@return ConsolidateAnswer?
return function(facts)
  if facts.pending and facts.pending < FEWEST_MESSAGES then
    return { run = false, reason = "only " .. wk.count(facts.pending, "message") .. " to take in" }
  end
  return nil
end
