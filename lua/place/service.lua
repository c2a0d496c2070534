local async = require("base.async")
local job = require("base.job")

---@type Future?
local swept

---@type Service
return {
  on_open = function()
    swept = swept or async.spawn(job.run, "place.sweep", "run")
  end,
  ---@async
  on_stop = function()
    if swept then
      swept:wait()
    end
  end,
}
