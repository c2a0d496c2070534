local events = require("session.events")
local NAMES = { on_input_end = "input_ended", on_stop = "engine_stopping" }
return {
  collect = function()
    return require("server" .. "." .. "methods").all()
  end,
  announce = function(hook, subject)
    events.announce(NAMES[hook], subject)
  end,
}
