-- The worker process: answers the engine's requests, one at a time, each within its limits.
local chain = require("policy.sandbox.chain")
local data = require("policy.sandbox.data")
local layers = require("script.layers")
local marshal = require("core.marshal")
local patterns = require("redact.patterns")
local run = require("policy.sandbox.run")
local sandbox = require("core.sandbox")

local COLLECT_ABOVE_KB = 8192

---@type table<string, fun(request: table): table>
local OPERATIONS = {
  decide = function(request)
    return chain.ask(request.name, request.scripts, request.facts)
  end,
  load = function(request)
    local value, fault = data.load(request.scripts[1])
    return { value = value, fault = fault }
  end,
  try_loading = function(request)
    local script = request.scripts[1]
    local load = layers.TABLES[script.name] and data.load or chain.load_decision
    local loaded, fault = load(script)
    return loaded and {} or { fault = fault }
  end,
  match = function(request)
    local file = request.scripts[1].file
    local ok, result = run.protected(file, "call", patterns.find, request.patterns, request.text)
    return ok and { spans = result } or { fault = result }
  end,
}

local function serve_one()
  local request = marshal.decode(sandbox.receive())
  run.printed = {}
  sandbox.limit_memory(request.memory_bytes)
  sandbox.limit_time(request.time_ms)
  local reply = OPERATIONS[request.operation](request)
  reply.printed = run.printed
  sandbox.reply(marshal.encode(reply))
end

---@param run_tests fun(request: table): table
return function(run_tests)
  OPERATIONS.test = run_tests
  layers.use_only_embedded()
  local is_confined, problem = sandbox.enter()
  while not is_confined do
    sandbox.receive()
    sandbox.reply("!refused " .. problem)
  end
  while true do
    serve_one()
    if collectgarbage("count") > COLLECT_ABOVE_KB then
      collectgarbage()
    end
  end
end
