-- Times as logs write them.
local clock = require("base.clock")

local time = {}

local YEAR_10000 = 253402300800000
local DAY_MS = 86400000

---@param date string YYYY-MM-DD
---@return integer epoch_ms
local function midnight_of(date)
  local year, month, day = date:match("(%d+)%-(%d+)%-(%d+)")
  -- Years start in March here, which puts the leap day last.
  year, month = tonumber(year), tonumber(month)
  if month < 3 then
    year = year - 1
  end
  local days_before_month = (153 * ((month + 9) % 12) + 2) // 5
  local leap_days = year // 4 - year // 100 + year // 400
  return (year * 365 + leap_days + days_before_month + day - 719469) * DAY_MS
end

---@param zone string
---@return integer? minutes ahead of UTC
local function offset_of(zone)
  if zone == "" or zone == "Z" then
    return 0
  end
  local sign, hours, minutes = zone:match("^([+-])(%d%d):?(%d%d)$")
  return sign and tonumber(sign .. "1") * (hours * 60 + minutes)
end

---@param iso string a date, or a date and time; UTC unless it has an offset
---@return number? epoch_ms
local function parse_iso(iso)
  local date, rest = iso:match("^(%d%d%d%d%-%d%d%-%d%d)(.*)$")
  if not date then
    return nil
  elseif rest == "" then
    rest = "T00:00"
  end
  local hour, minute, second, zone = rest:match("^[T ]([0-2]%d):([0-5]%d):?([%d.]*)(.*)$")
  if not hour then
    return nil
  end
  local midnight, seconds, offset = midnight_of(date), tonumber("0" .. second), offset_of(zone)
  if not (seconds and offset and clock.date(midnight) == date) then
    return nil
  end
  return midnight + (hour * 60 + minute - offset) * 60000 + seconds * 1000 + 0.5
end

---@param value any epoch milliseconds or an ISO string, if it is a time at all
---@return integer? epoch_ms
function time.read(value)
  if type(value) == "string" then
    value = parse_iso(value)
  end
  if type(value) == "number" and value >= 0 and value < YEAR_10000 then
    return math.floor(value)
  end
  return nil
end

return time
