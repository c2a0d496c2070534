-- Which changes does the agent hear of, and do they earn an extra step at the end of its turn?

local LISTINGS_BEFORE_MUTING = 5 -- in one turn, with no re-read: a growing log, most likely

---@param facts ChangesFacts
---@return string? why
local function earns_extra_step(facts)
  if facts.gap then
    return "the watcher has lost coverage"
  elseif facts.head and not facts.head.shell then
    return "HEAD moved"
  end
  for _, change in ipairs(facts.changes) do
    if facts.settings.extraStepFor == "any" then
      return "extraStepFor is any"
    elseif change.read and not change.ignored and change.action ~= "unverified" then
      return "a file that the agent read has changed"
    end
  end
  return nil
end

---@param facts ChangesFacts
---@return ChangesAnswer
return function(facts)
  local list, count, mute = {}, {}, {}
  for _, change in ipairs(facts.changes) do
    local expected = change.shell and not change.read -- the agent ran the command itself
    if expected or #list + #mute >= facts.settings.maxNoticePaths then
      table.insert(count, change.path)
    elseif (change.listings or 0) >= LISTINGS_BEFORE_MUTING then
      table.insert(mute, change.path)
    else
      table.insert(list, change.path)
    end
  end
  local why = facts.stopping and earns_extra_step(facts)
  return {
    list = list,
    count = count,
    mute = mute,
    -- The agent's own commit is no news, but it explains the files that changed with it.
    head = facts.head and (not facts.head.shell or #facts.changes > 0),
    extra_step = why and true or false,
    reason = why
      or facts.stopping and "nothing that cannot wait for the next turn"
      or ("%d listed, %d counted"):format(#list + #mute, #count + (facts.more or 0)),
  }
end
