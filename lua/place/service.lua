local async = require("base.async")
local job = require("base.job")

---@type Future?
local swept

---@type Subscriptions
return {
  opened = function()
    swept = swept or async.spawn(job.run, "place.sweep", "run")
  end,
  ---@async
  engine_stopping = function()
    if swept then
      swept:wait()
    end
  end,
}
