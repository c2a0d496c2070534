-- JSON-RPC 2.0: what a line from a client means, and the answer to a request.
local failure = require("base.failure")
local json = require("base.json")
local jsonl = require("core.jsonl")
local log = require("base.log")
local modules = require("base.modules")
local params = require("base.params")
local tables = require("base.tables")
local text = require("base.text")

---@class Request
---@field id? string|number|userdata none for a notification
---@field method string
---@field params any

---Each file in methods/ gives some, by name.
---@class Method
---@field params table<string, string> see base/params.lua; a "session" must be open
---@field run async fun(params: table, session: Session, client: Client): any the result; nil is sent as null

local rpc = {}

local CODES = {
  parse = -32700,
  request = -32600,
  method = -32601,
  usage = -32602,
  bug = -32603,
  failure = -32000,
}

---@type table<string, Method>
local methods = {}
for _, name in ipairs(modules.find("^lua/server/methods/(%w+)%.lua$")) do
  methods = tables.merge(methods, (require("server.methods." .. name)))
end

---@param id any
---@param kind string a key of CODES
---@param message string
---@return table response
function rpc.error(id, kind, message)
  return { id = id or json.null, error = { code = CODES[kind], message = message } }
end

---A response to one of the engine's own requests goes to the client that waits for it.
---@param client Client
---@param line string
---@return Request? request
---@return table? response if the line is wrong
function rpc.read(client, line)
  if text.is_blank(line) then
    return nil
  end
  local message, problem = json.decode(text.without_mark(line))
  if problem then
    return nil, rpc.error(nil, "parse", "the line is not JSON: " .. problem)
  elseif type(message) ~= "table" or message[1] ~= nil then
    return nil, rpc.error(nil, "request", "send one JSON-RPC object a line")
  end
  local id = message.id
  if id ~= nil and type(id) ~= "string" and type(id) ~= "number" then
    return nil, rpc.error(nil, "request", "id must be a string or a number")
  elseif type(message.method) == "string" then
    -- Decoding drops a null member, but only a message with no id at all is a notification.
    if id == nil and jsonl.pick(line, "id") then
      message.id = json.null
    end
    return message
  elseif message.method == nil and client:is_response(message) then
    client:receive(message)
    return nil
  end
  return nil, rpc.error(id, "request", "method must be a string")
end

---@param request Request
---@param kind string a key of CODES
---@param message string
---@return table? response none for a notification, whose failure is logged
function rpc.refuse(request, kind, message)
  if request.id == nil then
    log.warn("%s: %s", request.method, message)
    return nil
  end
  return rpc.error(request.id, kind, message)
end

---@async
---@param client Client
---@param method Method
---@param given any
---@return any
local function call(client, method, given)
  params.check(method.params, given)
  local session
  if method.params.session == "session" then
    session = client.sessions[given.session]
    if not session then
      failure.usage("session %s is not open; send session/open first", text.quote(given.session))
    end
  end
  return method.run(given, session --[[@as Session]], client)
end

---@async
---@param client Client
---@param request Request
---@return table? response none for a notification
function rpc.answer(client, request)
  local method = methods[request.method]
  if not method then
    return rpc.refuse(request, "method", "unknown method " .. text.quote(request.method))
  end
  if request.params == nil then
    request.params = {}
  end
  local ok, result = failure.try(call, client, method, request.params)
  if not ok then
    return rpc.refuse(request, result.kind, result.message)
  elseif request.id == nil then
    return nil
  elseif result == nil then
    result = json.null
  end
  return { id = request.id, result = result }
end

return rpc
