-- The other end of one connection: a host's process, with its own settings and sessions.
local async = require("base.async")
local hosts = require("hosts")
local json = require("base.json")

---@class Client
---@field host LiveHost what can be asked of it
---@field private send? fun(message: table) nil once it has gone
---@field private awaited table<integer, Future>
---@field private last_id integer
local Client = {}
Client.__index = Client

---@param send fun(message: table)
---@return Client
function Client.new(send)
  local client = setmetatable({ send = send, awaited = {}, last_id = 0 }, Client)
  client.host = hosts.named("dsh").connect(client)
  return client
end

---@return boolean
function Client:is_connected()
  return self.send ~= nil
end

---Fails every request still waiting, and all later ones.
function Client:disconnect()
  self.send = nil
  for _, answer in pairs(self.awaited) do
    answer:settle(true, { error = { message = "the host has gone" } })
  end
end

---A null result is not seen after decoding, so a message with our id alone is a response too.
---@param message table one without a method
---@return boolean
function Client:is_response(message)
  local ours = math.type(message.id) == "integer" and message.id >= 1 and message.id <= self.last_id
  return ours or message.result ~= nil or message.error ~= nil
end

---@param response table
function Client:receive(response)
  local answer = self.awaited[response.id]
  if answer then
    answer:settle(true, response)
  end
end

---@async
---@param method string
---@param params table
---@param timeout_ms number
---@return table? result empty if the host answered null; nil if it failed
---@return string? message
function Client:request(method, params, timeout_ms)
  if not self.send then
    return nil, "the host has gone"
  end
  self.last_id = self.last_id + 1
  local id, answer = self.last_id, async.future()
  self.awaited[id] = answer
  self.send({ id = id, method = method, params = json.object(params) })
  local answered = answer:wait(timeout_ms)
  self.awaited[id] = nil
  if not answered then
    return nil, ("the host did not answer %s within %g s"):format(method, timeout_ms / 1000)
  end
  local response = answer:get()
  if type(response.error) == "table" then
    return nil, tostring(response.error.message or response.error)
  elseif response.error then
    return nil, tostring(response.error)
  end
  return type(response.result) == "table" and response.result or {}
end

return Client
