-- Holds back one client of a socket, so that it can neither starve the others nor fill the memory.
local async = require("base.async")
local clock = require("base.clock")
local uv = require("luv")

---@class Throttle
---@field private channel Channel
---@field private worked_ms number since the other clients last had a turn
---@field private requests integer in flight
---@field private bytes integer of those requests
---@field private room? Future settles when one of them ends
---@field private is_stalled? boolean they fill the quota, and waiting for one to end was in vain
local Throttle = {}
Throttle.__index = Throttle

local TURN_MS = 2
local MAX_UNSENT_BYTES = 1024 * 1024
local MAX_REQUESTS = 256
local MAX_REQUEST_BYTES = 64 * 1024 * 1024
local STALL_MS = 2000

Throttle.REFUSAL = "too many requests are under way on this connection; wait for their answers"

---@param channel Channel
---@return Throttle
function Throttle.new(channel)
  return setmetatable({ channel = channel, worked_ms = 0, requests = 0, bytes = 0 }, Throttle)
end

---Unlike a timer, an idle handle is sure to let the loop poll before it runs again.
---@async
local function give_way()
  local idle = assert(uv.new_idle())
  async.await(function(resume)
    idle:start(resume)
  end)
  idle:close()
end

---Called after each line. Returns when the next may be taken.
---@async
---@param began number monotonic, when work on the line began
function Throttle:pace(began)
  self.worked_ms = self.worked_ms + clock.monotonic() - began
  if self.worked_ms >= TURN_MS then
    self.worked_ms = 0
    give_way()
  end
  if self.channel:unsent_bytes() > MAX_UNSENT_BYTES then
    self.channel:drain()
  end
end

---Waits for room for one more request. Those in flight may themselves wait for a later line of the
---client's, so when none ends for a while, requests are refused and reading goes on.
---@async
---@param bytes integer
---@return boolean admitted then `release` must follow
function Throttle:admit(bytes)
  while self.requests >= MAX_REQUESTS or self.bytes >= MAX_REQUEST_BYTES do
    if self.is_stalled then
      return false
    end
    self.room = async.future()
    self.is_stalled = not self.room:wait(STALL_MS)
  end
  self.requests, self.bytes = self.requests + 1, self.bytes + bytes
  return true
end

---@param bytes integer
function Throttle:release(bytes)
  self.requests, self.bytes = self.requests - 1, self.bytes - bytes
  -- Not at the first to end, or each response among a flood would wait out a stall of its own.
  if self.requests <= MAX_REQUESTS // 2 then
    self.is_stalled = false
  end
  if self.room then
    self.room:settle(true)
  end
end

return Throttle
