-- What `serve --socket` listens on in this system.
local system = require("base.system")

if system.name == "windows" then
  return (require("server.named_pipe"))
end
return (require("server.unix_socket"))
