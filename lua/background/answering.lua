-- The background engine's side of one hook's connection.
local async = require("base.async")
local clock = require("base.clock")
local failure = require("base.failure")
local hook = require("hook")
local json = require("base.json")
local log = require("base.log")
local params = require("base.params")
local wire = require("background.wire")

local SIGN_OF_LIFE_MS = 40
local TIME_TO_PRINT_MS = 60
local GREETING = {
  host = "string",
  deadline = "number",
  environment = "object",
  program = "string",
  version = "string",
}

---@async
---@param greeting Greeting
---@param line string
---@return EngineLine
---@return async fun()? on_printed
---@return async fun()? on_over
local function answer(greeting, line)
  local input = wire.decode(line)
  if not input or input[1] ~= nil then
    return { trouble = { cause = "input" } }
  end
  local output, on_printed, on_over = hook.answer({
    host = greeting.host --[[@as string]],
    input = input,
    environment = greeting.environment --[[@as table]],
    deadline = greeting.deadline - TIME_TO_PRINT_MS,
  })
  return { output = output and json.encode(json.object(output)) }, on_printed, on_over
end

---Returns once the hook has printed or hung up. A call whose hook has given up still takes effect.
---@async
---@param channel Channel
---@param greeting Greeting
---@param next_line async fun(): string?
return function(channel, greeting, next_line)
  params.check(GREETING, greeting)
  local line = next_line()
  if not line then
    return
  end
  local began = clock.monotonic()
  local answering = async.start(answer, greeting, line)
  if not answering:wait(began + SIGN_OF_LIFE_MS - clock.monotonic()) then
    wire.send(channel, { working = true })
  end
  local ok, said, on_printed, on_over = failure.try(answering.get, answering)
  if not ok then
    log.warn("%s", said)
    said = { trouble = { cause = "fault", detail = said.message:match("[^\n]*") } }
  end
  wire.send(channel, said)
  if next_line() and on_printed then
    on_printed()
  end
  if on_over then
    on_over()
  end
end
