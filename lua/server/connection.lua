-- One client, from its first line to the closing of its sessions.
local Client = require("session.client")
local Throttle = require("server.throttle")
local async = require("base.async")
local clock = require("base.clock")
local events = require("session.events")
local failure = require("base.failure")
local json = require("base.json")
local limits = require("server.limits")
local lines = require("server.lines")
local rpc = require("server.rpc")
local sessions = require("session")
local tables = require("base.tables")

---Gives the response to a request, or none.
---@alias Answerer async fun(client: Client, request: Request): table?

---@class Connection
---@field client Client
---@field private name string
---@field private channel Channel
---@field private answerer Answerer
---@field private limits ClientLimits
---@field private throttle Throttle
local Connection = {}
Connection.__index = Connection

local TOO_MANY = "too many requests are under way on this connection; wait for their answers"

---@param channel Channel
---@param number integer see `Client.connection`
---@param answerer? Answerer by default, the engine's own protocol
---@return Connection
function Connection.new(channel, number, answerer)
  local self = setmetatable({ channel = channel, name = "client " .. number }, Connection)
  self.answerer = answerer or rpc.answer
  local is_stdio = number == 0
  self.limits = is_stdio and limits.alone or limits.shared
  self.throttle = Throttle.new(self.limits)
  -- A person started the host that started this engine. Any program of theirs can reach a socket.
  self.client = Client.new(function(message)
    self:send(message)
  end, number, is_stdio)
  return self
end

---@package
---@param message table?
function Connection:send(message)
  if message then
    message.jsonrpc = "2.0"
    self.channel:write(json.encode(message))
  end
end

---@async
---@private
---@param request Request one that was admitted
---@param bytes integer
function Connection:answer(request, bytes)
  local _ <close> = async.finally(function()
    self.throttle:release(bytes)
  end)
  self:send(self.answerer(self.client, request))
end

---A request runs as a task of its own, so that the next line need not wait for its answer. That
---waits only while the request is loading settings, since it could otherwise take effect first.
---@async
---@private
---@param line string? nil for one that was too long
function Connection:take(line)
  if not line then
    local message = ("a line may have at most %d bytes"):format(self.limits.line_bytes)
    return self:send(rpc.error(nil, "parse", message))
  end
  local request, complaint = rpc.read(self.client, line)
  if not request then
    self:send(complaint)
  elseif self.throttle:admit(#line) then
    async.begin(self.name, self.answer, self, request, #line)
  else
    self:send(rpc.refuse(request, "failure", TOO_MANY))
  end
end

---@async
---@private
function Connection:read_to_end()
  ---@async
  local feed = lines.splitter(self.limits.line_bytes, function(line)
    local began = clock.monotonic()
    local ok, problem = failure.try(self.take, self, line)
    if not ok then
      self:send(rpc.error(nil, problem.kind, problem.message))
    end
    self.throttle:give_way(began)
    if self.channel:unsent_bytes() > self.limits.unsent_bytes then
      self.channel:drain()
    end
  end)
  local chunk = self.channel:read()
  while chunk do
    feed(chunk)
    chunk = self.channel:read()
  end
  feed("\n")
end

---Serves until the end of input, then finishes what was asked and closes the client's sessions.
---@async
function Connection:serve()
  local client = self.client
  async.spawn(self.read_to_end, self):wait()
  client:disconnect()
  events.announce("input_ended", client)
  self.throttle:await_all()
  local open, closing = tables.merge(client.sessions), {}
  for _, id in ipairs(tables.sorted_keys(open)) do
    local began = clock.monotonic()
    table.insert(closing, async.spawn(sessions.close, open[id]))
    self.throttle:give_way(began)
  end
  for _, task in ipairs(closing) do
    task:wait()
  end
end

return Connection
