-- The changes of all the stores, as one numbered log. A change's number is the sum of the numbers
-- that the stores had reached with it, so it lasts as theirs do.
local history = require("memory.history")

---@class StoreHistory
---@field layer MemoryLayer
---@field records JournalRecord[]

---@class TimelineChange
---@field number integer
---@field of StoreHistory
---@field index integer among that store's records

local timeline = {}

---Times only interleave the stores: each keeps its own order.
---@param seen ScopedMemory
---@return TimelineChange[] oldest first
---@return StoreHistory[]
function timeline.read(seen)
  local histories, reached, number, changes = {}, {}, 0, {}
  for place, layer in ipairs(seen.layers) do
    local records = layer.is_read_only and {} or history.read(layer.store)
    histories[place], reached[place] = { layer = layer, records = records }, 0
    number = number + (records[1] and records[1].number - 1 or 0)
  end
  while true do
    local earliest, time
    for place, one in ipairs(histories) do
      local record = one.records[reached[place] + 1]
      if record and (not earliest or (record.ts or "") < time) then
        earliest, time = place, record.ts or ""
      end
    end
    if not earliest then
      return changes, histories
    end
    number, reached[earliest] = number + 1, reached[earliest] + 1
    table.insert(changes, { number = number, of = histories[earliest], index = reached[earliest] })
  end
end

---@class LoggedChange: MemoryChange
---@field number integer
---@field layer MemoryLayer

---What each change from `first` on did to the entries.
---@param changes TimelineChange[]
---@param first integer
---@return LoggedChange[] oldest first
function timeline.differences(changes, first)
  local found, of_store = {}, {}
  for place = first, #changes do
    local change = changes[place]
    of_store[change.of] = of_store[change.of]
      or { before = change.index - 1, all = history.differences(change.of.records, change.index) }
    local own = of_store[change.of]
    local logged = own.all[change.index - own.before] --[[@as LoggedChange]]
    logged.number, logged.layer = change.number, change.of.layer
    table.insert(found, logged)
  end
  return found
end

return timeline
