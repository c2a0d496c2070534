---@type Operation
return {
  summary = "Run policy scripts for the engine, which starts this by itself",
  hidden = true,
  run = function()
    require("policy.sandbox.main")(function(request)
      return require("authoring.testing")(request)
    end)
  end,
}
