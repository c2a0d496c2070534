local async = require("base.async")
local job = require("base.job")
local search = require("search")

---@type Future?
local swept

---@type Subscriptions
return {
  opened = function()
    swept = swept or async.spawn(job.run, "search.index_files", "sweep")
  end,
  ---@async
  engine_stopping = function()
    search.settle()
    if swept then
      swept:wait()
    end
  end,
}
