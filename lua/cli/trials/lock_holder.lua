-- The second process of the trial of locks. It holds them until it is killed.
local async = require("base.async")
local failure = require("base.failure")
local handle = require("base.handle")
local lock = require("core.lock")

local HOLD_MS = 600000

---@type Trial
return function(folder)
  local _ <close> = failure.check(lock.acquire(folder .. "/file"))
  local kernel <close> = handle.open(folder .. "/kernel", "a+")
  kernel:lock("a new file was locked already")
  io.stdout:write("held\n"):flush()
  async.sleep(HOLD_MS)
  return "nobody killed it"
end
