-- The other end of one connection: a host's process, with its own settings and sessions.
local async = require("base.async")
local failure = require("base.failure")
local hosts = require("hosts")
local json = require("base.json")
local presence = require("place.presence")
local tables = require("base.tables")
local text = require("base.text")

---@class Client
---@field connection integer 0 on standard input and output; on a socket from 1, in order of arrival
---@field has_person boolean a person is behind it, so it may do what only a person may
---@field host LiveHost what can be asked of it
---@field host_name string
---@field uses_hooks? boolean
---@field settings SettingsSource[] its host's, strongest first; replaced, never changed
---@field features? table<string, true> those that it has turned on; all of them until it says
---@field presence Presence what `status` shows of it
---@field sessions table<string, Session> those that are open, by id
---@field private send? fun(message: table) nil once it has gone
---@field private awaited table<integer, Future>
---@field private last_id integer
local Client = {}
Client.__index = Client

local last_number = 0

---@return integer connection for a client that shares this engine with others
function Client.next_number()
  last_number = last_number + 1
  return last_number
end

---@param connection integer
---@param fields table
---@return Client
local function create(connection, fields)
  local client = { connection = connection, presence = presence.new(connection) }
  client.settings, client.sessions, client.awaited, client.last_id = {}, {}, {}, 0
  return setmetatable(tables.merge(client, fields), Client)
end

---@param send fun(message: table)
---@param connection integer
---@param has_person boolean
---@return Client
function Client.new(send, connection, has_person)
  local client = create(connection, { send = send, has_person = has_person })
  client:connect_host({})
  return client
end

---Stands for every running copy of a host that calls through hooks. It never goes, and can be
---sent nothing.
---@param name string
---@param host LiveHost
---@return Client
function Client.of_hooks(name, host)
  local fields = { host = host, host_name = name, has_person = false, uses_hooks = true }
  return create(Client.next_number(), fields)
end

---Sessions that are already open keep the host that they had.
---@param introduction table the parameters of `initialize`
function Client:connect_host(introduction)
  local name = introduction.host or hosts.DEFAULT
  local host = hosts.find(name)
  if not (host and host.connect) then
    failure.usage(
      "this engine cannot serve the host %s; leave host out for %s",
      text.quote(name),
      hosts.DEFAULT
    )
  end
  ---@cast host -nil
  self.host, self.host_name = host.connect(self, introduction), name
end

---@return table<string, integer> counts of its open sessions, by the root of their project
function Client:sessions_by_root()
  local counts = {}
  for _, session in pairs(self.sessions) do
    counts[session.root] = (counts[session.root] or 0) + 1
  end
  return counts
end

---@return boolean
function Client:is_connected()
  return self.uses_hooks or self.send ~= nil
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
