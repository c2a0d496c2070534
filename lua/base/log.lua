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

---@param format string
function log.warn(format, ...)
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
