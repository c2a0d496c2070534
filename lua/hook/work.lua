-- The tasks that hooks have set going. Some outlast the hook's answer, such as archiving and passes.
local async = require("base.async")

local work = {}

local under_way = 0

---@async
---@param action async fun(...)
local function counted(action, ...)
  under_way = under_way + 1
  local _ <close> = async.finally(function()
    under_way = under_way - 1
  end)
  action(...)
end

---@param action async fun(...) its failure is only logged
---@return Future finished
function work.start(action, ...)
  return async.spawn(counted, action, ...)
end

---Returns once the task has begun, so that events take effect in the order in which they are raised.
---@async
---@param action async fun(...)
function work.begin(action, ...)
  async.begin("hooks", counted, action, ...)
end

---@return boolean
function work.is_idle()
  return under_way == 0
end

return work
