-- `watchkeep mcp`: one client of the Model Context Protocol, on standard input and output.
local Channel = require("server.channel")
local Client = require("session.client")
local Connection = require("server.connection")
local events = require("session.events")
local failure = require("base.failure")
local methods = require("mcp.methods")
local params = require("base.params")
local process = require("core.process")
local revisions = require("mcp.revisions")
local rpc = require("server.rpc")
local text = require("base.text")

---What lasts from one request to the next.
---@class McpServer
---@field named_root? string from --project
---@field capabilities table the client's, if it began with `initialize`
---@field under_way table<string|number, true> the ids of the requests that still want an answer

---@class McpRequest
---@field params table
---@field meta table
---@field is_stateless boolean it names its own revision, and no handshake counts for it
---@field capabilities table the client's
---@field client Client
---@field server McpServer

local mcp = {}

---@async
---@param server McpServer
---@param client Client
---@param message Request
---@return table response
local function respond(server, client, message)
  local given = message.params == nil and {} or message.params
  params.check({ _meta = "object?" }, given)
  local meta = given._meta or {}
  local refusal = revisions.refusal(meta)
  local method = methods[message.method]
  if refusal then
    return { id = message.id, error = refusal }
  elseif not method then
    return rpc.error(message.id, "method", "unknown method " .. text.quote(message.method))
  end
  params.check(method.params, given)
  local capabilities = revisions.capabilities(meta)
  local request = {
    params = given,
    meta = meta,
    is_stateless = capabilities ~= nil or method.is_stateless == true,
    capabilities = capabilities or server.capabilities,
    client = client,
    server = server,
  }
  local result = method.run(request)
  return { id = message.id, result = revisions.complete(result, request, method.is_listing) }
end

---No other notification asks anything of this server.
---@param server McpServer
---@param message Request
local function hear(server, message)
  local id = type(message.params) == "table" and message.params.requestId
  if message.method == "notifications/cancelled" and id then
    server.under_way[id] = nil
  end
end

---@async
---@param server McpServer
---@param client Client
---@param message Request
---@return table? response none for a notification, or a request that has been cancelled
local function answer(server, client, message)
  local id = message.id
  if id == nil then
    return hear(server, message)
  elseif type(id) == "userdata" then
    return rpc.error(nil, "request", "id must be a string or a number")
  elseif server.under_way[id] then
    return rpc.error(id, "request", "a request with this id is still under way")
  end
  ---@cast id string|number
  server.under_way[id] = true
  local ok, outcome = failure.try(respond, server, client, message)
  if not server.under_way[id] then
    return nil
  end
  server.under_way[id] = nil
  if ok then
    return outcome
  end
  return rpc.error(id, outcome.kind == "usage" and "usage" or "bug", outcome.message)
end

---Returns at the end of input, once all that was asked is answered.
---@async
---@param named_root string?
function mcp.serve(named_root)
  process.ignore_broken_pipes()
  local server = { named_root = named_root, capabilities = {}, under_way = {} }
  local channel = Channel.standard()
  -- Numbered like a client of the socket, it gets the same limits, and is not taken for a person.
  ---@async
  Connection.new(channel, Client.next_number(), function(client, message)
    return answer(server, client, message)
  end):serve()
  events.announce("engine_stopping")
  channel:drain()
end

return mcp
