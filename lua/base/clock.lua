local uv = require("luv")

local clock = {}

local TOLERATED_SKEW_MS = 60000 -- between this machine and a file server
local CYCLE_YEARS, CYCLE_SECONDS = 400, 146097 * 86400 -- after which the calendar repeats

---@return integer epoch_ms
function clock.now()
  local seconds, microseconds = uv.gettimeofday()
  return math.floor(seconds) * 1000 + microseconds // 1000 -- on Windows the seconds are a float
end

---Whether a stored time lies ahead, as after the clock was set back. It then says nothing of order.
---@param epoch_ms number
---@return boolean
function clock.is_future(epoch_ms)
  return epoch_ms > clock.now() + TOLERATED_SKEW_MS
end

---For measuring intervals: it never goes back.
---@return number ms
function clock.monotonic()
  return uv.hrtime() / 1e6
end

---UTC with milliseconds, such as 2026-03-02T09:15:00.000Z.
---@param epoch_ms? number now, if left out
---@return string
function clock.iso(epoch_ms)
  local ms = math.floor(epoch_ms or clock.now())
  -- Windows knows no date before 1970 or after 3000.
  local cycles, seconds = ms // 1000 // CYCLE_SECONDS, ms // 1000 % CYCLE_SECONDS
  local written = os.date("!%Y-%m-%dT%H:%M:%S", seconds) --[[@as string]]
  local year = tonumber(written:sub(1, 4)) + cycles * CYCLE_YEARS
  return ("%d%s.%03dZ"):format(year, written:sub(5), ms % 1000)
end

---The ISO form made fit for a file name.
---@param epoch_ms? number
---@return string
function clock.stamp(epoch_ms)
  return (clock.iso(epoch_ms):gsub("[:.]", "-"))
end

---The UTC date, such as 2026-03-02.
---@param epoch_ms? number
---@return string
function clock.date(epoch_ms)
  return (clock.iso(epoch_ms):match("^[^T]+"))
end

return clock
