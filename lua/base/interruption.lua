-- How a person or a supervisor asks a command that runs until then to end.
local system = require("base.system")
local uv = require("luv")

local interruption = {}

-- On Windows these are Ctrl-C, Ctrl-Break and the closing of the console's window.
local SIGNALS = system.name == "windows" and { "sigint", "sigbreak", "sighup" }
  or { "sigint", "sigterm" }

---From now on such a request no longer ends the process by itself.
---@param on_request fun()
function interruption.catch(on_request)
  for _, name in ipairs(SIGNALS) do
    assert(uv.new_signal()):start(name, on_request)
  end
end

return interruption
