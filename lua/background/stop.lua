-- `watchkeep stop`: asks the background engine to end, and kills one that does not.
local Channel = require("server.channel")
local async = require("base.async")
local clock = require("base.clock")
local failure = require("base.failure")
local places = require("background.places")
local process = require("core.process")
local record = require("background.record")
local socket = require("server.socket")
local wire = require("background.wire")

local LOOK_EVERY_MS = 5
local TIME_TO_ANSWER_MS = 3000
local TIME_TO_CLOSE_MS = 15000

---An engine that is starting does not listen yet, and one that is giving way has a successor.
---@async
---@return ProcessMark? engine that has agreed to stop; nil if none is running
local function ask()
  while true do
    local pipe = socket.connect(places.address())
    if pipe then
      local channel = Channel.of_socket(pipe)
      wire.send(channel, { call = "stop" })
      local said = wire.decode(wire.reader(channel)()) ---@type EngineLine?
      channel:close()
      if said then
        return said.stopping
      end
    end
    if record.fate(record.read()) ~= "running" then
      return nil
    end
    async.sleep(LOOK_EVERY_MS)
  end
end

---@async
---@param engine ProcessMark
---@param ms number
---@return boolean has_ended
local function await_end(engine, ms)
  local deadline = clock.monotonic() + ms
  while record.fate(engine) == "running" do
    if clock.monotonic() > deadline then
      return false
    end
    async.sleep(LOOK_EVERY_MS)
  end
  return true
end

---@async
---@param engine ProcessMark?
---@return table data
local function kill(engine)
  if not engine or record.fate(engine) ~= "running" then
    failure.raise(
      "what listens on %s does not answer, and its process is not known; end it yourself",
      places.address()
    )
  end
  ---@cast engine -nil
  record.kill(engine)
  if not await_end(engine, TIME_TO_ANSWER_MS) then
    failure.raise("the system has not ended process %d yet; try again later", engine.pid)
  end
  record.remove(engine)
  return { stopped = true, pid = engine.pid, killed = true }
end

---@async
---@return { stopped: boolean, pid: integer?, killed: boolean? }
return function()
  process.ignore_broken_pipes()
  local asking = async.start(ask)
  if not asking:wait(TIME_TO_ANSWER_MS) then
    return kill(record.read())
  end
  local engine = asking:get() ---@type ProcessMark?
  if not engine then
    -- Forgetting the crashes lets the next hook try again at once.
    local crashed = record.read()
    if crashed and record.fate(crashed) ~= "running" then
      record.remove(crashed)
    end
    return { stopped = false }
  elseif not await_end(engine, TIME_TO_CLOSE_MS) then
    return kill(engine)
  end
  return { stopped = true, pid = engine.pid, killed = false }
end
