-- Which of a session's local read files a check must stat. The watcher vouches for the others.

---@class Suspects
---@field private tree Tree
---@field private names string[] first those that the watcher covers, then the suspects
---@field private places table<string, integer> of each among `names`
---@field private covered integer how many it covers
---@field private sampled integer the place of the last that was sampled
---@field private was_thorough? boolean the last choice was of all
---@field private owes_thorough? boolean the next must be
---@field private watcher? Watcher the one that covers them,
---@field private lapses? integer for as long as it has this count,
---@field private revision? integer and unless it names them after this
local Suspects = {}
Suspects.__index = Suspects

-- So many covered files are examined in turn, in case changes raise no events here.
local SAMPLE = 64

---@param tree Tree
---@return Suspects
function Suspects.new(tree)
  return setmetatable({ tree = tree, names = {}, places = {}, covered = 0, sampled = 0 }, Suspects)
end

---@private
---@param name string
---@param place integer changes places with what is there
function Suspects:move(name, place)
  local other, from = self.names[place], self.places[name]
  self.names[from], self.places[other] = other, from
  self.names[place], self.places[name] = name, place
end

---The file is examined at every check, until it is cleared.
---@param name string any
function Suspects:doubt(name)
  local place = self.places[name]
  if place and place <= self.covered then
    self:move(name, self.covered)
    self.covered = self.covered - 1
  end
end

---@param name string of a local read file; a new one is a suspect
function Suspects:add(name)
  if not self.places[name] then
    table.insert(self.names, name)
    self.places[name] = #self.names
  end
end

---@param names string[]
---@return boolean
function Suspects:are_all_read(names)
  for _, name in ipairs(names) do
    if not self.places[name] then
      return false
    end
  end
  return true
end

---@param name string no longer that of a local read file
function Suspects:remove(name)
  if self.places[name] then
    self:doubt(name)
    self:move(name, #self.names)
    self.places[table.remove(self.names)] = nil
  end
end

---Takes note of all that the watcher has recorded between two revisions.
---@param changes WatchChanges[]
---@param from integer
---@param to integer
function Suspects:note(changes, from, to)
  if from ~= self.revision then
    return -- `choose` sees that some are missing
  end
  self.revision = to
  if self.covered == 0 then
    return
  end
  for _, alike in ipairs(changes) do
    for _, name in ipairs(alike.paths) do
      self:doubt(name)
    end
  end
end

---@param pending Pending the session's, once it has caught up or has failed to in time
---@param thorough boolean?
---@return string[] names
function Suspects:choose(pending, thorough)
  local watcher = self.tree.watcher
  local lapses, revision = watcher and watcher:lapses(), pending.revision
  if watcher ~= self.watcher or lapses ~= self.lapses or revision ~= self.revision then
    self.watcher, self.lapses, self.revision, self.covered = watcher, lapses, revision, 0
  end
  thorough = thorough or self.owes_thorough
  self.was_thorough, self.owes_thorough = thorough, nil
  local names, covered = self.names, self.covered
  if thorough or covered <= SAMPLE or pending.joining or self.tree:is_behind() then
    return table.move(names, 1, #names, 1, {})
  end
  local chosen = table.move(names, covered + 1, #names, 1, {})
  for _ = 1, SAMPLE do
    self.sampled = self.sampled % covered + 1
    chosen[#chosen + 1] = names[self.sampled]
  end
  return chosen
end

---If the turn had no last check, the next one makes up for it.
function Suspects:end_turn()
  self.owes_thorough = not self.was_thorough
end

---Leaves a file to the watcher, if that covers it.
---@param name string
---@param version string what the session knows of it, with nothing left to tell or to verify
function Suspects:clear(name, version)
  local place, watcher = self.places[name], self.tree.watcher
  if not (place and place > self.covered and watcher and watcher == self.watcher) then
    return
  end
  if watcher:covers(name, version, self.revision) then
    self.covered = self.covered + 1
    self:move(name, self.covered)
  end
end

return Suspects
