-- Keeps long work to one process at a time, where a lock would go stale during a model call.
-- A claim is plain data: its owner stores it, and reads and replaces it under a lock.
local clock = require("base.clock")
local uv = require("luv")

---@class Claim
---@field pid integer
---@field expires integer epoch milliseconds

local claims = {}

local pid = math.tointeger(uv.os_getpid()) --[[@as integer]]

---@param lifetime_ms integer longer than the work; it matters only if a dead process's pid is reused
---@return Claim
function claims.new(lifetime_ms)
  return { pid = pid, expires = clock.now() + lifetime_ms }
end

---@param claim Claim?
---@return boolean
function claims.is_live(claim)
  return claim ~= nil and claim.expires > clock.now() and uv.kill(claim.pid, 0) == 0
end

---@param claim Claim?
---@return boolean
function claims.is_ours(claim)
  return claim ~= nil and claim.pid == pid
end

return claims
