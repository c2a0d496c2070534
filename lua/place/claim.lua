-- Keeps long work to one process at a time, where a lock would go stale during a model call.
-- A claim is plain data: its owner stores it, and reads and replaces it under a lock.
local clock = require("base.clock")
local uv = require("luv")

---@class Claim
---@field pid integer
---@field expires integer epoch milliseconds
---@field since? integer likewise; release 1.0.0 did not store it

local claims = {}

local LONGEST_LIFETIME_MS = 10 * 60 * 1000 -- of a claim without `since`

local pid = math.tointeger(uv.os_getpid()) --[[@as integer]]

---@param lifetime_ms integer longer than the work; it matters only if a dead process's pid is reused
---@return Claim
function claims.new(lifetime_ms)
  local now = clock.now()
  return { pid = pid, since = now, expires = now + lifetime_ms }
end

---One made before the clock was set back does not count: it might not expire for years.
---@param claim Claim?
---@return boolean
function claims.is_live(claim)
  if not claim or claim.expires <= clock.now() then
    return false
  end
  local since = claim.since or claim.expires - LONGEST_LIFETIME_MS
  return not clock.is_future(since) and uv.kill(claim.pid, 0) == 0
end

---@param claim Claim?
---@return boolean
function claims.is_ours(claim)
  return claim ~= nil and claim.pid == pid
end

return claims
