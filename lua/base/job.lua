-- Jobs keep slow, blocking work (syncs, lock waits, imports) off the loop that answers checks.
-- A job runs in a fresh Lua state: it shares nothing with its caller but plain data.
local Slots = require("base.slots")
local async = require("base.async")
local failure = require("base.failure")
local marshal = require("core.marshal")
local process = require("core.process")
local thread = require("core.thread")

local job = {}

local RELEASE_AFTER_MS = 1000 -- jobs come in runs, and the next would only fetch the pages again

-- Each running job has a thread. One project's share leaves room beside an import.
local THREADS, THREADS_PER_LANE = 16, 6

local threads = Slots.new(THREADS, THREADS_PER_LANE)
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

---@async
---@param request string
---@return boolean ok
---@return string output
local function run_on_thread(request)
  return async.await(function(resume)
    failure.check(thread.start("base.job_entry", request, resume))
  end)
end

---Outside a task there is no loop to keep free, so the function is simply called. The same goes
---inside a job, which therefore never waits for a thread.
---@param lane string? none for a job that need not wait for a thread
---@param module string
---@param name string
---@return any ...
local function run_in(lane, module, name, ...)
  if not coroutine.isyieldable() then
    return require(module)[name](...)
  end
  local request = marshal.encode({ module = module, name = name, arguments = table.pack(...) })
  local ok, output
  if lane then
    ok, output = threads:run(lane, run_on_thread, request)
  else
    ok, output = run_on_thread(request)
  end
  release_memory_soon()
  if not ok then
    error(failure.new("bug", output))
  end
  local outcome = marshal.decode(output)
  if not outcome[1] then
    error(failure.new(outcome[2].kind, outcome[2].message))
  end
  return table.unpack(outcome, 2, outcome.n)
end

---Calls `require(module)[name](...)` on a thread, and returns its results or throws its failure.
---Jobs whose first argument is a project queue by project, so one that may wait for a lock must
---take its project first. The others queue by module.
---@param module string
---@param name string
---@return any ...
function job.run(module, name, ...)
  local project = ...
  return run_in(type(project) == "table" and project.root or module, module, name, ...)
end

---Like `run`, for a read that an agent waits on. It passes the project's other jobs, and the reads
---of other clients.
---@param module string
---@param name string
---@param project Project
---@return any ...
function job.run_ahead(module, name, project, ...)
  local lane = ("%s %s %s"):format(async.owner(), module, project.root)
  return run_in(lane, module, name, project, ...)
end

---Like `run`, for one that waits minutes on the network. It neither counts among the others
---nor queues, so the caller must bound how many there are.
---@param module string
---@param name string
---@return any ...
function job.run_apart(module, name, ...)
  return run_in(nil, module, name, ...)
end

return job
