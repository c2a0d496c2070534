-- Tasks: coroutines that wait on the event loop. A task runs at once, up to its first wait.
local failure = require("base.failure")
local uv = require("luv")

local async = {}

---What a task that came from `async.begin` shares with the tasks that it starts.
---@class Errand
---@field owner string on whose behalf they work
---@field holds Future[] what keeps it from having begun

---@type table<thread, Errand>
local errand_of = setmetatable({}, { __mode = "k" })

---For a `<close>` variable: calls `action` when its block is left, by an error too.
---@param action fun()
---@return table
function async.finally(action)
  return setmetatable({}, { __close = action })
end

---Inside a task: calls `start`, and waits until it calls `resume`. Later calls are ignored.
---@async
---@param start fun(resume: fun(...))
---@return any ... what `resume` was given
function async.await(start)
  local task, waiting, results = coroutine.running(), false, nil
  start(function(...)
    if not results then
      results = table.pack(...)
      if waiting then
        assert(coroutine.resume(task))
      end
    end
  end)
  if not results then
    waiting = true
    coroutine.yield()
  end
  ---@cast results -nil
  return table.unpack(results, 1, results.n)
end

---Calls `action` after `ms`, unless the returned function is called first.
---@param ms number
---@param action fun()
---@return fun() cancel
function async.after(ms, action)
  local timer = assert(uv.new_timer())
  local function cancel()
    if timer then
      timer:close()
      timer = nil ---@diagnostic disable-line: cast-local-type
    end
  end
  uv.update_time()
  timer:start(math.max(0, math.ceil(ms)), 0, function()
    cancel()
    action()
  end)
  return cancel
end

---@async
---@param ms number
function async.sleep(ms)
  async.await(function(resume)
    async.after(ms, resume)
  end)
end

---An outcome that any number of tasks can wait for.
---@class Future
---@field private outcome? table as from pcall
---@field private waiters fun()[]
local Future = {}
Future.__index = Future

---@return Future
function async.future()
  return setmetatable({ waiters = {} }, Future)
end

---Only the first call counts.
---@param ok boolean
---@param ... any the results, or the Failure
function Future:settle(ok, ...)
  if not self.outcome then
    self.outcome = table.pack(ok, ...)
    for index, resume in ipairs(self.waiters) do
      self.waiters[index] = nil -- or a future that is kept would keep their tasks
      resume()
    end
  end
end

---@return boolean
function Future:is_settled()
  return self.outcome ~= nil
end

---@async
---@param timeout_ms? number
---@return boolean settled false if the time ran out first
function Future:wait(timeout_ms)
  if not self.outcome then
    local cancel
    async.await(function(resume)
      table.insert(self.waiters, resume)
      cancel = timeout_ms and async.after(timeout_ms, resume)
    end)
    if cancel then
      cancel()
    end
  end
  return self.outcome ~= nil
end

---Waits, then returns the results or throws the failure.
---@async
---@return any ...
function Future:get()
  self:wait()
  local outcome = assert(self.outcome)
  if not outcome[1] then
    error(outcome[2], 0)
  end
  return table.unpack(outcome, 2, outcome.n)
end

---The first function of a task.
---@param errand Errand?
---@param action async fun(...)
local function enter(errand, action, ...)
  errand_of[coroutine.running()] = errand
  action(...)
end

---@param future Future
---@param action async fun(...): ...
local function run_into(future, action, ...)
  future:settle(failure.try(action, ...))
end

---@param action async fun(...)
local function run_logging(action, ...)
  local ok, problem = failure.try(action, ...)
  if not ok then
    require("base.log").warn("%s", problem) -- a hook would load it for nothing
  end
end

---Starts a task whose outcome someone will `get`.
---@param action async fun(...): ...
---@return Future
function async.start(action, ...)
  local future = async.future()
  coroutine.wrap(enter)(errand_of[coroutine.running()], run_into, future, action, ...)
  return future
end

---Starts a task whose failure is only logged.
---@param action async fun(...)
---@return Future finished
function async.spawn(action, ...)
  return async.start(run_logging, action, ...)
end

---Like `spawn`, but returns only once the task has begun: it and the tasks that it has started have
---ended, or have come to a wait outside `async.hold`. So tasks can be begun strictly in order.
---@async
---@param owner string
---@param action async fun(...)
function async.begin(owner, action, ...)
  local errand = { owner = owner, holds = {} }
  coroutine.wrap(enter)(errand, run_logging, action, ...)
  for _, hold in ipairs(errand.holds) do
    hold:wait()
    async.sleep(0) -- the task goes on first, and may add another
  end
end

---For a `<close>` variable: waits in its block keep `async.begin` from returning.
---@return table
function async.hold()
  local hold, errand = async.future(), errand_of[coroutine.running()]
  if errand then
    table.insert(errand.holds, hold)
  end
  return async.finally(function()
    hold:settle(true)
  end)
end

---On whose behalf the running task works: empty if on nobody's.
---@return string
function async.owner()
  local errand = errand_of[coroutine.running()]
  return errand and errand.owner or ""
end

---Outside any task: runs the event loop until `action` ends, and returns its results.
---@param action async fun(...): ...
---@return any ...
function async.block_on(action, ...)
  local future = async.start(action, ...)
  while not future:is_settled() do
    local alive = uv.run("once")
    assert(alive or future:is_settled(), "a task waits for something that cannot happen")
  end
  return future:get()
end

---Returns a function that runs the actions given to it one at a time, in order of arrival.
---@return async fun(action: function, ...): ...
function async.queue()
  local last ---@type Future?
  ---@async
  return function(action, ...)
    local previous, turn = last, async.future()
    last = turn
    if previous and not previous:is_settled() then
      previous:wait()
      async.sleep(0) -- a long queue would otherwise resume itself deeper and deeper on the C stack
    end
    local outcome = async.start(action, ...)
    outcome:wait()
    turn:settle(true)
    return outcome:get()
  end
end

return async
