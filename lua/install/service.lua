local async = require("base.async")
local job = require("base.job")

---@type Future?
local refreshing

---@type Subscriptions
return {
  opened = function(session)
    if not session.subagent and (not refreshing or refreshing:is_settled()) then
      refreshing = async.spawn(job.run, "install.copy", "refresh")
    end
  end,
  ---@async
  engine_stopping = function()
    if refreshing then
      refreshing:wait()
    end
  end,
}
