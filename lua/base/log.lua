-- Diagnostics go to standard error, one line each. The bridge copies them to the host's log.
local clock = require("base.clock")
local secrets = require("redact.secrets")
local text = require("base.text")

local log = {}

local MAX_CHARS = 400

---@param format string
function log.warn(format, ...)
  local line = "watchkeep: " .. text.collapse(secrets.redact(format:format(...)))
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
