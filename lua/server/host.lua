-- Requests from the engine to its host.
local async = require("base.async")
local json = require("base.json")

local host = {}

---@type fun(message: table)? nil once the host has gone
local send

---@type table<integer, Future>
local awaited = {}
local last_id = 0

---@param sender fun(message: table)
function host.connect(sender)
  send = sender
end

---@return boolean
function host.is_connected()
  return send ~= nil
end

---Fails every request still waiting, and all later ones.
function host.disconnect()
  send = nil
  for _, answer in pairs(awaited) do
    answer:settle(true, { error = { message = "the host has gone" } })
  end
end

---A null result is not seen after decoding, so a message with our id alone is a response too.
---@param message table one without a method
---@return boolean
function host.is_response(message)
  local ours = math.type(message.id) == "integer" and message.id >= 1 and message.id <= last_id
  return ours or message.result ~= nil or message.error ~= nil
end

---@param response table
function host.receive(response)
  local answer = awaited[response.id]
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
function host.request(method, params, timeout_ms)
  if not send then
    return nil, "the host has gone"
  end
  last_id = last_id + 1
  local id, answer = last_id, async.future()
  awaited[id] = answer
  send({ id = id, method = method, params = json.object(params) })
  local answered = answer:wait(timeout_ms)
  awaited[id] = nil
  if not answered then
    return nil, ("the host did not answer %s within %g s"):format(method, timeout_ms / 1000)
  end
  local response = answer:get()
  if response.error then
    return nil,
      tostring(type(response.error) == "table" and response.error.message or response.error)
  end
  return type(response.result) == "table" and response.result or {}
end

return host
