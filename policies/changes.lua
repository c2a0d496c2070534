-- Which changes does the agent hear of, and do they earn an extra step at the end of its turn?

local LISTINGS_BEFORE_MUTING = 5 -- in one turn, with no re-read: a growing log, most likely
local STRAYS_BEFORE_DROPPING = 2 -- of a file that the agent never reads: a test report, most likely
local CROWD = 6 -- so many unread files at once are a program's work, and their names say little

---@param head HeadMove?
---@return boolean
local function is_foreign(head)
  return head ~= nil and (head.stray or not head.shell)
end

---@param facts ChangesFacts
---@return string? why
local function earns_extra_step(facts)
  if facts.gap then
    return "the watcher has lost coverage"
  elseif is_foreign(facts.head) then
    return "HEAD moved"
  end
  for _, change in ipairs(facts.changes) do
    if change.lost then
      return "an edit was lost"
    elseif facts.settings.extraStepFor == "any" then
      return "extraStepFor is any"
    elseif change.read and not change.ignored and change.action ~= "unverified" then
      return "a file that the agent read has changed"
    end
  end
  return nil
end

---@param changes PendingChange[]
---@param folder_pattern string finds the folder by which they are grouped
---@return PendingChange[] those that are in no crowd
local function apart_from_crowds(changes, folder_pattern)
  local function group_of(change)
    return change.action .. (change.path:match(folder_pattern) or "")
  end
  local sizes = {}
  for _, change in ipairs(changes) do
    sizes[group_of(change)] = (sizes[group_of(change)] or 0) + 1
  end
  return wk.filter(changes, function(change)
    return sizes[group_of(change)] < CROWD
  end)
end

---@param all PendingChange[]
---@param head HeadMove?
---@return table<PendingChange, true> named the unread files that get a line
local function worth_naming(all, head)
  local outside, strays, named = {}, {}, {}
  for _, change in ipairs(all) do
    -- With `shell` alone the host has not said what ran, so it is taken for the agent's own work.
    if not change.read and (change.stray or not change.shell) then
      table.insert(change.stray and strays or outside, change)
    end
  end
  if head and head.from.commit ~= head.to.commit and #outside + #strays >= CROWD then
    return named -- the move brought them, and git can list them
  end
  -- A build fills folders of its own, and a teammate's edit meanwhile stands apart from those.
  strays = apart_from_crowds(apart_from_crowds(strays, "^.*/"), "^[^/]*/")
  for _, changes in ipairs({ outside, strays }) do
    for _, change in ipairs(changes) do
      named[change] = true
    end
  end
  return named
end

---@param facts ChangesFacts
---@return ChangesAnswer
return function(facts)
  local list, count, mute, others, head = {}, {}, {}, {}, facts.head
  for _, change in ipairs(facts.changes) do
    if change.lost then
      table.insert(list, change.path)
    elseif change.action ~= "modified" or (change.strays or 0) < STRAYS_BEFORE_DROPPING then
      table.insert(others, change)
    end
  end
  local named = worth_naming(others, head)
  for _, change in ipairs(others) do
    if not (change.read or named[change]) or #list + #mute >= facts.settings.maxNoticePaths then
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
    head = head
      and (is_foreign(head) or head.from.branch ~= head.to.branch or #list + #mute + #count > 0),
    extra_step = why and true or false,
    reason = why
      or facts.stopping and "nothing that cannot wait for the next turn"
      or ("%d listed, %d counted"):format(#list + #mute, #count + (facts.more or 0)),
  }
end
