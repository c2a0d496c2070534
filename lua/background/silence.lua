-- Since when the background engine has given no sign of life. A hook that waited in vain notes it
-- before it hangs up, and the engine clears it whenever a caller has hung up.
local clock = require("base.clock")
local fs = require("base.fs")
local places = require("background.places")
local state = require("place.state")

local silence = {}

---@param engine BackgroundRecord
---@return number? ms nil if it is not known to be silent
function silence.duration(engine)
  local noted = state.read(places.file("silence.json"))
  if noted and noted.started == engine.started and type(noted.since) == "number" then
    return clock.monotonic() - noted.since
  end
  return nil
end

---@param engine BackgroundRecord
function silence.note(engine)
  if not silence.duration(engine) then
    state.note(places.file("silence.json"), { started = engine.started, since = clock.monotonic() })
  end
end

function silence.clear()
  fs.remove(places.file("silence.json"))
end

return silence
