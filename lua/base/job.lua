-- Jobs keep slow, blocking work (syncs, lock waits, imports) off the loop that answers checks.
-- A job runs in a fresh Lua state: it shares nothing with its caller but plain data.
local async = require("base.async")
local failure = require("base.failure")
local marshal = require("core.marshal")
local process = require("core.process")
local thread = require("core.thread")

local job = {}

local RELEASE_AFTER_MS = 1000 -- jobs come in runs, and the next would only fetch the pages again

local release_due = false

---The allocator keeps what jobs have freed, so the engine would stay as large as at its busiest.
local function release_memory_soon()
  if not release_due then
    release_due = true
    async.after(RELEASE_AFTER_MS, function()
      release_due = false
      process.release_memory()
    end)
  end
end

---Calls `require(module)[name](...)` on a new thread.
---@param module string
---@param name string
---@return Future
function job.start(module, name, ...)
  local future = async.future()
  local request = marshal.encode({ module = module, name = name, arguments = table.pack(...) })
  failure.check(thread.start("base.job_entry", request, function(ok, output)
    release_memory_soon()
    if not ok then
      return future:settle(false, failure.new("bug", output))
    end
    local outcome = marshal.decode(output)
    if outcome[1] then
      future:settle(table.unpack(outcome, 1, outcome.n))
    else
      future:settle(false, failure.new(outcome[2].kind, outcome[2].message))
    end
  end))
  return future
end

---Returns the job's results or throws its failure. Outside a task there is no loop to keep free,
---so the function is simply called.
---@param module string
---@param name string
---@return any ...
function job.run(module, name, ...)
  if coroutine.isyieldable() then
    return job.start(module, name, ...):get()
  end
  return require(module)[name](...)
end

return job
