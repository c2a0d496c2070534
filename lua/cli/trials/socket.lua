local async = require("base.async")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local socket = require("server.socket")
local uv = require("luv")

local GREETING = "罗勒\n"

---@async
---@param path string
---@return string heard all that the other end wrote before it closed
local function hear(path)
  local client, heard = assert(uv.new_pipe()), ""
  local problem = async.await(function(resume)
    client:connect(path, resume)
  end)
  problem = problem
    or async.await(function(resume)
      client:read_start(function(error_name, bytes)
        heard = heard .. (bytes or "")
        if not bytes then
          resume(error_name)
        end
      end)
    end)
  client:close()
  failure.check(not problem, ("a client of %s got %s"):format(path, problem))
  return heard
end

---@type Trial
return function()
  -- The state folder is the self-test's own, but too long a path moves the socket out of it.
  local path = socket.default_address("engine")
  local is_new = filepath.name(filepath.parent(path)):find("^watchkeep%-%x+$")
    and not fs.kind(filepath.parent(path))
  local _ <close> = async.finally(function()
    if is_new then
      fs.remove(filepath.parent(path))
    end
  end)
  local stop = socket.listen(path, function(pipe)
    pipe:write(GREETING, function()
      pipe:close()
    end)
  end)
  for _ = 1, 2 do
    failure.check(hear(path) == GREETING, "a client did not get what was sent to it")
  end
  stop()
  return "answered two clients"
end
