-- Standard output that is not a pipe, with the methods of a pipe that a channel writes by.
local standard = require("core.standard")

---@class Outlet
---@field private waiting string[]
---@field private callbacks fun()[] of the writes in `waiting`
---@field private unsent integer bytes
---@field private is_busy? boolean
local Outlet = {}
Outlet.__index = Outlet

---@return Outlet
function Outlet.new()
  return setmetatable({ waiting = {}, callbacks = {}, unsent = 0 }, Outlet)
end

---@private
function Outlet:write_waiting()
  if self.is_busy or not self.waiting[1] then
    return
  end
  local bytes, callbacks = table.concat(self.waiting), self.callbacks
  self.waiting, self.callbacks, self.is_busy = {}, {}, true
  standard.write(bytes, function()
    self.unsent, self.is_busy = self.unsent - #bytes, false
    self:write_waiting()
    for _, callback in ipairs(callbacks) do
      callback()
    end
  end)
end

---Any write could block.
---@return integer bytes
function Outlet.try_write()
  return 0
end

---@param pieces string[]
---@param on_done fun()
---@return true
function Outlet:write(pieces, on_done)
  for _, piece in ipairs(pieces) do
    table.insert(self.waiting, piece)
    self.unsent = self.unsent + #piece
  end
  table.insert(self.callbacks, on_done)
  self:write_waiting()
  return true
end

---@return integer bytes
function Outlet:get_write_queue_size()
  return self.unsent
end

return Outlet
