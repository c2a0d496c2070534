-- Usage: watchkeep-lua appender.lua ROOT SESSION COUNT
-- Adds to the record as an engine does, and prints each entry's number once it has been added.
local async = require("base.async")
local record = require("workspace.record")
local upkeep = require("workspace.record.upkeep")

local root, session, count = ...

async.block_on(function()
  for number = 1, tonumber(count) do
    local path = ("%s/%s/%d"):format(root, session, number)
    local padding = ("x"):rep(2000)
    record.add(root, { { path = path, action = "deleted", session = session, client = padding } })
    io.stdout:write(number, "\n"):flush()
    async.sleep(0)
  end
  upkeep.flush()
end)
os.exit(0) -- as the engine does: luv cannot close a state while a timer is closing
