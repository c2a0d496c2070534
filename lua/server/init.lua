-- JSON-RPC 2.0 on standard input and output, one message a line, with requests in both directions.
local Client = require("session.client")
local async = require("base.async")
local failure = require("base.failure")
local json = require("base.json")
local jsonl = require("core.jsonl")
local log = require("base.log")
local params = require("base.params")
local process = require("core.process")
local services = require("session.services")
local sessions = require("session")
local stdio = require("server.stdio")
local tables = require("base.tables")
local text = require("base.text")

local server = {}

local CODES = {
  parse = -32700,
  request = -32600,
  method = -32601,
  usage = -32602,
  bug = -32603,
  failure = -32000,
}
local SECONDS_TO_OUTLIVE_HOST = 3

---@param id any
---@param kind string a key of CODES
---@param message string
---@return table
local function refusal(id, kind, message)
  return { id = id or json.null, error = { code = CODES[kind], message = message } }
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
---@param methods table<string, Method>
---@param request table
---@return table? response none for a notification
local function answer(client, methods, request)
  local method = methods[request.method]
  local response
  if method then
    local ok, result =
      failure.try(call, client, method, request.params == nil and {} or request.params)
    if ok then
      response = { id = request.id, result = result == nil and json.null or result }
    else
      response = refusal(request.id, result.kind, result.message)
    end
  else
    response = refusal(request.id, "method", "unknown method " .. text.quote(request.method))
  end
  if request.id ~= nil then
    return response
  elseif response.error then
    log.warn("%s: %s", request.method, response.error.message)
  end
  return nil
end

---@async
---@param client Client
---@param methods table<string, Method>
---@param line string?
---@return table? response
local function handle(client, methods, line)
  if not line then
    return refusal(nil, "parse", ("a line may have at most %d bytes"):format(stdio.MAX_LINE_BYTES))
  elseif text.is_blank(line) then
    return nil
  end
  line = line:gsub("^\u{FEFF}", "")
  local message, problem = json.decode(line)
  if problem then
    return refusal(nil, "parse", "the line is not JSON: " .. problem)
  elseif type(message) ~= "table" or message[1] ~= nil then
    return refusal(nil, "request", "send one JSON-RPC object a line")
  end
  local id = message.id
  if id ~= nil and type(id) ~= "string" and type(id) ~= "number" then
    return refusal(nil, "request", "id must be a string or a number")
  elseif type(message.method) == "string" then
    -- Decoding drops a null member, but only a message with no id at all is a notification.
    if id == nil and jsonl.pick(line, "id") then
      message.id = json.null
    end
    return answer(client, methods, message)
  elseif message.method == nil and client:is_response(message) then
    client:receive(message)
    return nil
  end
  return refusal(id, "request", "method must be a string")
end

---Serves until the end of input, then finishes what was asked and closes every session.
---@async
function server.run()
  process.ignore_broken_pipes()
  process.end_with_parent(SECONDS_TO_OUTLIVE_HOST)
  local output, methods = stdio.writer(), services.collect("methods")
  ---@param message table
  local function send(message)
    message.jsonrpc = "2.0"
    output.write(json.encode(message))
  end
  local client = Client.new(send, 0, true)

  ---@type table<Future, true>
  local unanswered = {}
  stdio.read_lines(function(line)
    local answered = async.future()
    unanswered[answered] = true
    async.spawn(function()
      local ok, problem = failure.try(function()
        local handled, response = failure.try(handle, client, methods, line)
        if not handled then
          response = refusal(nil, response.kind, response.message)
        end
        return response and send(response)
      end)
      unanswered[answered] = nil
      answered:settle(true)
      failure.check(ok, problem)
    end)
  end)

  client:disconnect()
  services.announce("on_input_end", client)
  while next(unanswered) do
    next(unanswered):wait()
  end
  local closing = tables.map(tables.sorted_keys(client.sessions), function(id)
    return async.spawn(sessions.close, client.sessions[id])
  end)
  for _, task in ipairs(closing) do
    task:wait()
  end
  services.announce("on_stop")
  output.drain()
end

return server
