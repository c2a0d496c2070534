local async = require("base.async")

---@type Command
return {
  summary = "Serve an agent host on standard input and output",
  details = "Speaks JSON-RPC 2.0, one message a line, and exits at the end of input.",
  run = function()
    async.block_on(require("server").run)
  end,
}
