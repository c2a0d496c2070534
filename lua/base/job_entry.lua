-- The first function on a job's thread.
local failure = require("base.failure")
local marshal = require("core.marshal")

---@param input string
---@return string
return function(input)
  local request = marshal.decode(input)
  local action, arguments = require(request.module)[request.name], request.arguments
  return marshal.encode(table.pack(failure.try(action, table.unpack(arguments, 1, arguments.n))))
end
