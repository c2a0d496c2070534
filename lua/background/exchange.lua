-- One hook's dealings with the background engine, which it starts or replaces if need be.
local Channel = require("server.channel")
local async = require("base.async")
local clock = require("base.clock")
local embedded = require("core.embedded")
local failure = require("base.failure")
local filepath = require("base.filepath")
local places = require("background.places")
local socket = require("server.socket")
local uv = require("luv")
local wire = require("background.wire")

---@class Exchange
---@field output? string for the hook to print
---@field trouble? Trouble
---@field package greeting Greeting
---@field package input string
---@field package channel? Channel
---@field package has_heard? boolean from the engine
---@field package launched? BackgroundRecord
---@field package has_relaunched? boolean
---@field package is_over? boolean
local Exchange = {}
Exchange.__index = Exchange

local RETRY_MS = 4
local SIGN_OF_LIFE_MS = 150 -- the engine gives one sooner, even if its answer takes longer
local FROZEN_AFTER_MS = 5000

---Starts an engine, unless one is on its way in or out. What that takes is loaded only now.
---@async
---@package
---@return boolean is_coming
function Exchange:see_to_engine()
  local launch, record = require("background.launch"), require("background.record")
  local _ <close> = launch.lock()
  local engine = record.read()
  -- Ours has been stopped before we reached it. Only once, in case no record can be written.
  if not engine and record.fate(self.launched) == "ended" and not self.has_relaunched then
    self.launched, self.has_relaunched = nil, true
  end
  engine = engine or self.launched
  local fate, crashes = record.fate(engine), 0
  if fate == "ended" then
    local pause
    self.trouble = self.trouble or { cause = "crashed" }
    crashes, pause = launch.after_crash(engine --[[@as BackgroundRecord]])
    if self.launched or pause > 0 then
      self.trouble = { cause = "crashing" }
      return false
    end
  end
  if fate ~= "running" and not self.launched then
    self.launched = launch.start(self.greeting.program, crashes)
  end
  return true
end

---@async
---@package
---@param channel Channel
---@return boolean answered false if the engine ended first
function Exchange:converse(channel)
  wire.send(channel, self.greeting)
  channel:write(self.input)
  local next_line = wire.reader(channel)
  local said ---@type EngineLine?
  repeat
    said = wire.decode(next_line())
    self.has_heard = said ~= nil
  until not (said and said.working)
  if not said then
    channel:close()
    return false
  end
  self.channel, self.output, self.trouble = channel, said.output, said.trouble or self.trouble
  return true
end

---@async
---@package
function Exchange:reach_engine()
  local address = places.address()
  while not self.is_over do
    local pipe = socket.connect(address)
    if pipe and self:converse(Channel.of_socket(pipe)) then
      return
    elseif not self:see_to_engine() then
      return
    end
    async.sleep(RETRY_MS)
  end
end

---Waits for an engine that has given no sign of life. One that has been silent for long is killed,
---and `reach_engine` then starts another.
---@async
---@package
---@param reached Future
function Exchange:wait_out_silence(reached)
  local record, silence = require("background.record"), require("background.silence")
  local deadline = self.greeting.deadline --[[@as number]]
  local engine = record.read()
  local silent_ms = engine and silence.duration(engine)
  if silent_ms and silent_ms < FROZEN_AFTER_MS then
    self.trouble = { cause = "silent" }
    return
  elseif silent_ms and not reached:wait(SIGN_OF_LIFE_MS) and not self.has_heard then
    self.trouble = { cause = "replaced" }
    record.kill(engine --[[@as BackgroundRecord]])
  end
  if not reached:wait(deadline - clock.monotonic()) and not self.has_heard then
    self.trouble = { cause = "silent" }
    engine = record.read()
    if engine then
      silence.note(engine)
    end
  end
end

---Returns by the deadline.
---@async
---@param host string
---@param input string one line
---@param deadline number
---@return Exchange
function Exchange.run(host, input, deadline)
  local greeting = {
    call = "hook",
    host = host,
    deadline = deadline,
    environment = uv.os_environ(),
    program = failure.check(filepath.program()),
    version = embedded.version,
  }
  local self = setmetatable({ greeting = greeting, input = input }, Exchange)
  local reached = async.start(self.reach_engine, self)
  if not reached:wait(math.min(SIGN_OF_LIFE_MS, deadline - clock.monotonic())) then
    if self.has_heard then
      reached:wait(deadline - clock.monotonic())
    else
      self:wait_out_silence(reached)
    end
  end
  self.is_over = true
  if reached:is_settled() then
    reached:get()
  end
  return self
end

---Only now does the engine count the output as delivered.
---@async
function Exchange:confirm_printing()
  local channel = assert(self.channel)
  wire.send(channel, { printed = true })
  channel:drain()
end

return Exchange
