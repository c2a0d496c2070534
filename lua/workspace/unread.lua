-- Changes to files that the session has not read, as names in order. Most of a large change is only
-- counted, and a table for each would be most of its cost.
local Pending = require("workspace.pending")

---@class NamedEvents
---@field names string[] in order
---@field events Event[] of each name

---@class Unread
---@field outside NamedEvents
---@field shell NamedEvents what came while the session's own commands ran; it follows the others
local Unread = {}
Unread.__index = Unread

---@param outside NamedEvents
---@param shell NamedEvents
---@return Unread
function Unread.new(outside, shell)
  return setmetatable({ outside = outside, shell = shell }, Unread)
end

---@return NamedEvents[]
function Unread:parts()
  return { self.outside, self.shell }
end

---@return integer
function Unread:count()
  return #self.outside.names + #self.shell.names
end

---Takes out the first ones.
---@param count integer at most so many
---@return Change[]
function Unread:take(count)
  local changes = {}
  for _, part in ipairs(self:parts()) do
    local names, events = part.names, part.events
    local taken = math.min(#names, count - #changes)
    for index = 1, taken do
      local event = events[index]
      changes[#changes + 1] = {
        name = names[index],
        action = Pending.action_of(event),
        shell = event.shell,
        stray = event.stray,
        event = event,
      }
    end
    part.names = table.move(names, taken + 1, #names, 1, {})
    part.events = table.move(events, taken + 1, #events, 1, {})
  end
  return changes
end

---@param names string[] gets each one's
---@param actions ChangeAction[] likewise
function Unread:spell_out(names, actions)
  for _, part in ipairs(self:parts()) do
    local events, before = part.events, #names
    table.move(part.names, 1, #events, before + 1, names)
    local event, action
    for index = 1, #events do
      if events[index] ~= event then
        event = events[index]
        action = Pending.action_of(event)
      end
      actions[before + index] = action
    end
  end
end

---@return integer? revision of the newest
function Unread:revision()
  local newest = 0
  for _, part in ipairs(self:parts()) do
    local events = part.events
    for index = 1, #events do
      if events[index].revision > newest then
        newest = events[index].revision
      end
    end
  end
  return newest > 0 and newest or nil
end

return Unread
