-- Diagnostics go to standard error, one line each. The bridge copies them to the host's log.
local clock = require("base.clock")
local shared = require("core.shared")
local text = require("base.text")

local log = {}

local MAX_CHARS = 400

---Has every line, from jobs too, go through that module's `redact`. It is loaded on first need.
---@param module string
function log.redact_with(module)
  shared.set("log redactor", module)
end

local lines_a_minute, lines_this_minute, minute_ends = math.huge, 0, 0

---For an engine that serves many: a write can block, so no client may cause them at will.
---@param lines integer the most in a minute
function log.ration(lines)
  lines_a_minute = lines
end

---@return boolean
local function take_from_ration()
  if clock.monotonic() >= minute_ends then
    lines_this_minute, minute_ends = 0, clock.monotonic() + 60000
  end
  if lines_this_minute == lines_a_minute then
    io.stderr:write("watchkeep: too many warnings; the rest of this minute's are left out\n")
  end
  lines_this_minute = lines_this_minute + 1
  return lines_this_minute <= lines_a_minute
end

---@param format string
function log.warn(format, ...)
  if not take_from_ration() then
    return
  end
  local line, redactor = format:format(...), shared.get("log redactor")
  if redactor then
    line = require(redactor).redact(line)
  end
  line = "watchkeep: " .. text.collapse(line)
  io.stderr:write(text.ellipsize(text.printable(line), MAX_CHARS) .. "\n")
end

---@type table<string, number> when each topic may be spoken of again
local quiet_until = {}

---Warns unless `topic` was warned of within the last `interval_ms`.
---@param topic string
---@param interval_ms number
---@param format string
function log.rarely(topic, interval_ms, format, ...)
  local now = clock.monotonic()
  for other, moment in pairs(quiet_until) do
    if moment <= now then
      quiet_until[other] = nil
    end
  end
  if not quiet_until[topic] then
    quiet_until[topic] = now + interval_ms
    log.warn(format, ...)
  end
end

return log
