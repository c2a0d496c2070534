---@type Operation
return {
  summary = "Serve the agent's tools over MCP, on standard input and output",
  details = "A host starts it. Without --project, it finds the project of each call by itself.",
  run = function(_, call)
    require("base.async").block_on(require("mcp").serve, call.named_root)
  end,
}
