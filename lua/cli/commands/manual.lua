---@type Command
return {
  summary = "Print the manual page, in roff",
  hidden = true,
  run = function()
    return { text = require("cli.manual")() }
  end,
}
