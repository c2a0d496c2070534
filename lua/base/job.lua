-- Jobs keep slow, blocking work (syncs, lock waits, imports) off the loop that answers checks.
-- A job runs in a fresh Lua state: it shares nothing with its caller but plain data.
local async = require("base.async")
local failure = require("base.failure")
local marshal = require("core.marshal")
local thread = require("core.thread")

local job = {}

---Calls `require(module)[name](...)` on a new thread.
---@param module string
---@param name string
---@return Future
function job.start(module, name, ...)
  local future = async.future()
  local request = marshal.encode({ module = module, name = name, arguments = table.pack(...) })
  failure.check(thread.start("base.job_entry", request, function(ok, output)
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
