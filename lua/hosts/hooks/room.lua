-- How much text a host passes on to the model uncut.
local text = require("base.text")

---@class HostRoom
---@field size integer
---@field unit "chars"|"bytes" UTF-16 units, or UTF-8 bytes

local rooms = {}

local MAX_BYTES_A_CHAR = 3

---@param room HostRoom
---@param said string
---@return integer
function rooms.measure(room, said)
  return room.unit == "bytes" and #said or text.length(said)
end

---@param room HostRoom? none is no limit
---@param said string
---@return integer excess 0 or less if it fits
function rooms.excess(room, said)
  return room and rooms.measure(room, said) - room.size or 0
end

---@param room HostRoom
---@param taken integer
---@return HostRoom
function rooms.less(room, taken)
  return { size = room.size - taken, unit = room.unit }
end

---@param room HostRoom
---@return integer chars so many fit, whichever they are
function rooms.sure_chars(room)
  return room.unit == "bytes" and room.size // MAX_BYTES_A_CHAR or room.size
end

---The sizes, in chars, at which to have a text worded until one fits. The last always does.
---@param room HostRoom
---@return integer[]
function rooms.sizes_to_try(room)
  if room.unit == "chars" then
    return { room.size }
  end
  return { room.size, room.size * 3 // 4, room.size // 2, rooms.sure_chars(room) }
end

return rooms
