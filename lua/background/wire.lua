-- What passes between a caller and the background engine: lines of JSON. A hook of one release may
-- reach the engine of another, so fields can be added but never changed.
local json = require("base.json")
local lines = require("server.lines")

---The caller's first line. After that of a hook comes its input, as one line.
---@class Greeting
---@field call "hook"|"stop"
---@field host? string
---@field deadline? number by `clock.monotonic`, which all processes share
---@field environment? table<string, string>
---@field program? string the caller's
---@field version? string

---@class EngineLine
---@field working? true the answer takes longer
---@field output? string to print; the hook then sends one more line if it has
---@field trouble? Trouble
---@field stopping? ProcessMark

local wire = { MAX_INPUT_BYTES = 32 * 1024 * 1024 }

---@param channel Channel
---@param message table
function wire.send(channel, message)
  channel:write(json.encode(json.object(message)))
end

---@param channel Channel
---@return async fun(): string? next_line nil at the end, and for a line that is too long
function wire.reader(channel)
  local ready = {}
  local feed = lines.splitter(wire.MAX_INPUT_BYTES, function(line)
    table.insert(ready, line or false)
  end)
  ---@async
  return function()
    while ready[1] == nil do
      local chunk = channel:read()
      if not chunk then
        return nil
      end
      feed(chunk)
    end
    return table.remove(ready, 1) or nil
  end
end

---@param line string?
---@return table? object nil if the line is none
function wire.decode(line)
  local value = line and json.decode(line)
  return type(value) == "table" and value or nil
end

return wire
