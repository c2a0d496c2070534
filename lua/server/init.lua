-- The serving engine: one client on standard input and output, or any number on a socket.
local Channel = require("server.channel")
local Client = require("session.client")
local Connection = require("server.connection")
local async = require("base.async")
local events = require("session.events")
local interruption = require("base.interruption")
local log = require("base.log")
local process = require("core.process")
local socket = require("server.socket")

local server = {}

local SECONDS_TO_OUTLIVE_HOST = 3
local MS_TO_READ_LAST_ANSWERS = 3000
local WARNINGS_A_MINUTE = 100

---Returns at the end of input.
---@async
function server.serve_stdio()
  process.ignore_broken_pipes()
  process.end_with_parent(SECONDS_TO_OUTLIVE_HOST)
  local channel = Channel.standard()
  Connection.new(channel, 0):serve()
  events.announce("engine_stopping")
  channel:drain()
end

---Returns once it has been asked to stop, and every session is closed.
---@async
---@param given? string the socket's path
function server.serve_socket(given)
  local path = given and socket.address(given) or socket.default_address("engine")
  process.ignore_broken_pipes()
  log.ration(WARNINGS_A_MINUTE)
  local asked_to_stop = async.future()
  local function on_stop_request()
    asked_to_stop:settle(true)
  end
  interruption.catch(on_stop_request)
  ---@type table<Channel, Future> each settles when its client has been seen off
  local open = {}
  local function on_connection(pipe)
    local channel, closed = Channel.of_socket(pipe), async.future()
    open[channel] = closed
    async.spawn(function()
      Connection.new(channel, Client.next_number()):serve()
      channel:drain()
      channel:close()
      open[channel] = nil
      closed:settle(true)
    end)
  end
  local stop_listening = socket.listen(path, on_connection, on_stop_request)
  io.stdout:write(path, "\n"):flush()

  asked_to_stop:wait()
  stop_listening()
  for channel in pairs(open) do
    channel:end_input()
  end
  async.after(MS_TO_READ_LAST_ANSWERS, function()
    for channel in pairs(open) do
      channel:close()
    end
  end)
  while next(open) do
    open[next(open)]:wait()
  end
  events.announce("engine_stopping")
end

return server
