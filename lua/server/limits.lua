-- What one client may ask of the engine.
local process = require("core.process")

---@class ClientLimits
---@field line_bytes integer
---@field turn_ms number of work for it, before the others are served
---@field unsent_bytes number of answers that it has not read
---@field requests number under way
---@field request_bytes number of those together

local MIB = 1024 * 1024

-- A line is copied several times on its way to a method and back.
local AFFORDABLE_LINE_BYTES = process.memory_limit() // 10

---@type { alone: ClientLimits, shared: ClientLimits }
return {
  alone = {
    line_bytes = math.min(256 * MIB, AFFORDABLE_LINE_BYTES),
    turn_ms = math.huge,
    unsent_bytes = math.huge,
    requests = math.huge,
    request_bytes = math.huge,
  },
  shared = {
    line_bytes = math.min(8 * MIB, AFFORDABLE_LINE_BYTES), -- everyone waits while one is decoded
    turn_ms = 2,
    unsent_bytes = MIB,
    requests = 256,
    request_bytes = 64 * MIB,
  },
}
