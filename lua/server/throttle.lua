-- Counts a client's requests, and holds back one that would starve the others or fill the memory.
local async = require("base.async")
local clock = require("base.clock")
local uv = require("luv")

---@class Throttle
---@field private limits ClientLimits
---@field private worked_ms number since the other clients last had a turn
---@field private requests integer under way
---@field private bytes integer of those requests
---@field private one_ended? Future
---@field private is_stalled? boolean they fill the quota, and waiting for one to end was in vain
local Throttle = {}
Throttle.__index = Throttle

local STALL_MS = 2000

---@param limits ClientLimits
---@return Throttle
function Throttle.new(limits)
  return setmetatable({ limits = limits, worked_ms = 0, requests = 0, bytes = 0 }, Throttle)
end

---Called after each piece of work. Serves the other clients if this one has had its turn.
---@async
---@param began number monotonic, when that work began
function Throttle:give_way(began)
  self.worked_ms = self.worked_ms + clock.monotonic() - began
  if self.worked_ms >= self.limits.turn_ms then
    self.worked_ms = 0
    -- Unlike a timer, an idle handle is sure to let the loop poll before it runs again.
    local idle = assert(uv.new_idle())
    async.await(function(resume)
      idle:start(resume)
    end)
    idle:close()
  end
end

---Waits for room for one more request. Those under way may themselves wait for a later line of the
---client's, so when none ends for a while, requests are refused and reading goes on.
---@async
---@param bytes integer
---@return boolean admitted then `release` must follow
function Throttle:admit(bytes)
  while self.requests >= self.limits.requests or self.bytes >= self.limits.request_bytes do
    if self.is_stalled then
      return false
    end
    self.one_ended = async.future()
    self.is_stalled = not self.one_ended:wait(STALL_MS)
  end
  self.requests, self.bytes = self.requests + 1, self.bytes + bytes
  return true
end

---@param bytes integer
function Throttle:release(bytes)
  self.requests, self.bytes = self.requests - 1, self.bytes - bytes
  -- Not at the first to end, or each response among a flood would wait out a stall of its own.
  if self.requests <= self.limits.requests / 2 then
    self.is_stalled = false
  end
  if self.one_ended then
    self.one_ended:settle(true)
  end
end

---Waits until no request is under way.
---@async
function Throttle:await_all()
  while self.requests > 0 do
    self.one_ended = async.future()
    self.one_ended:wait()
  end
end

return Throttle
