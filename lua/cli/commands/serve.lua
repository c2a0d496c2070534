local async = require("base.async")
local failure = require("base.failure")
local flag = require("operation.catalog").flag

---@type Operation
return {
  summary = "Serve an agent host on standard input and output",
  details = "Speaks JSON-RPC 2.0, one message a line, and exits at the end of input. With --socket "
    .. "it prints the socket's path, and serves all who connect until SIGTERM or SIGINT. "
    .. "On Windows the socket is a named pipe.",
  parameters = {
    { name = "path", type = "string?", terminal = "[PATH]", help = "The socket's path" },
    flag("socket", "Serve on a Unix socket: at PATH, or else in the state folder"),
  },
  run = function(arguments)
    local server, path = require("server"), arguments.path
    if arguments.socket then
      async.block_on(server.serve_socket, path)
    elseif path then
      failure.usage("unexpected argument %s", path)
    else
      async.block_on(server.serve_stdio)
    end
  end,
}
