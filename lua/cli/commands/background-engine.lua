---@type Operation
return {
  summary = "Be the background engine, which a hook starts by itself",
  hidden = true,
  run = function()
    require("base.async").block_on(require("background.engine"))
  end,
}
