local Child = require("operation.self_test.child")
local async = require("base.async")
local clock = require("base.clock")
local failure = require("base.failure")
local flock = require("core.flock")
local fs = require("base.fs")
local handle = require("base.handle")
local lock = require("core.lock")

-- Well short of the 30 s after which any lock is taken over.
local TAKE_OVER_MS = 5000
local RETRY_MS = 20

---@async
---@param fd integer
local function take_kernel_lock(fd)
  local deadline = clock.monotonic() + TAKE_OVER_MS
  while not flock.try(fd) do -- Windows frees a dead process's locks in its own time
    failure.check(clock.monotonic() < deadline, "the system kept a dead process's lock")
    async.sleep(RETRY_MS)
  end
end

---@type Trial
return function(folder)
  local held = folder .. "/held"
  local holder <close> = Child.start("lock_holder", held)
  holder.spoke:wait()
  if holder.output ~= "held\n" then
    holder.ended:wait()
    failure.raise("a second process could not take a lock: %s", holder:report().error)
  end

  local stolen, message, code = lock.acquire(held .. "/file", 0)
  failure.check(not stolen, "a lock that a second process held was taken from it")
  failure.check(code == "ETIMEDOUT", message)
  local kernel <close> = handle.open(held .. "/kernel", "a+")
  local shared, refusal, reason = flock.try(kernel.fd)
  failure.check(not shared, "the system gave one file's lock to two processes")
  failure.check(reason == "EAGAIN", refusal)

  holder:kill()
  holder.ended:wait()
  local taken, problem = lock.acquire(held .. "/file", TAKE_OVER_MS)
  failure.check(taken, ("a dead process's lock was not taken over: %s"):format(problem)):release()
  failure.check(not fs.kind(held .. "/file.lock"), "a lock that was given back is still there")
  take_kernel_lock(kernel.fd)
  return "held against a second process, and taken over once it had died"
end
