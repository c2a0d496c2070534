---@type Subscriptions
return {
  -- A call can take minutes. Its conversation stays pending.
  engine_stopping = function()
    require("core.http").stop()
    require("model.own.command").stop()
  end,
}
