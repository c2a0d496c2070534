-- One client, from its first line to the closing of its sessions.
local Client = require("session.client")
local Throttle = require("server.throttle")
local async = require("base.async")
local clock = require("base.clock")
local events = require("session.events")
local failure = require("base.failure")
local json = require("base.json")
local lines = require("server.lines")
local rpc = require("server.rpc")
local sessions = require("session")
local tables = require("base.tables")

---@class Connection
---@field client Client
---@field private channel Channel
---@field private throttle? Throttle none on standard input, where no other client can be held up
---@field private unanswered table<Future, true>
local Connection = {}
Connection.__index = Connection

---@param channel Channel
---@param number integer see `Client.connection`
---@return Connection
function Connection.new(channel, number)
  local self = setmetatable({ channel = channel, unanswered = {} }, Connection)
  -- A person started the host that started this engine. Any program of theirs can reach a socket.
  local has_person = number == 0
  self.client = Client.new(function(message)
    self:send(message)
  end, number, has_person)
  if number > 0 then
    self.throttle = Throttle.new(channel)
  end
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
---@param request Request
function Connection:answer(request)
  self:send(rpc.answer(self.client, request))
end

---Runs a request as a task of its own, so that the next line need not wait for its answer. It
---waits only while the request is loading settings, since it could otherwise take effect first.
---@async
---@private
---@param request Request
---@param bytes integer
function Connection:start(request, bytes)
  local answered = async.future()
  self.unanswered[answered] = true
  async.begin(function()
    local ok, problem = failure.try(self.answer, self, request)
    self.unanswered[answered] = nil
    if self.throttle then
      self.throttle:release(bytes)
    end
    answered:settle(true)
    failure.check(ok, problem)
  end)
end

---@async
---@private
---@param line string? nil for one that was too long
function Connection:take(line)
  local request, complaint = rpc.read(self.client, line)
  if not request then
    self:send(complaint)
  elseif not self.throttle or self.throttle:admit(#line) then
    self:start(request, #line)
  else
    self:send(rpc.refuse(request, "failure", Throttle.REFUSAL))
  end
end

---@async
---@private
function Connection:read_to_end()
  ---@async
  local feed = lines.splitter(function(line)
    local began = self.throttle and clock.monotonic()
    local ok, problem = failure.try(self.take, self, line)
    if not ok then
      self:send(rpc.error(nil, problem.kind, problem.message))
    end
    if began then
      self.throttle:pace(began)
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
  while next(self.unanswered) do
    next(self.unanswered):wait()
  end
  local closing = tables.map(tables.sorted_keys(client.sessions), function(id)
    return async.spawn(sessions.close, client.sessions[id])
  end)
  for _, task in ipairs(closing) do
    task:wait()
  end
end

return Connection
