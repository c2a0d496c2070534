-- The background engine's life: it answers hooks until it is stopped, idle, outdated or cut off.
local Channel = require("server.channel")
local answering = require("background.answering")
local async = require("base.async")
local embedded = require("core.embedded")
local events = require("session.events")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local hook = require("hook")
local interruption = require("base.interruption")
local launch = require("background.launch")
local log = require("base.log")
local log_file = require("background.log_file")
local places = require("background.places")
local process = require("core.process")
local record = require("background.record")
local settings = require("settings")
local silence = require("background.silence")
local socket = require("server.socket")
local succession = require("background.succession")
local tables = require("base.tables")
local uv = require("luv")
local wire = require("background.wire")

---@class BackgroundEngine
---@field package record BackgroundRecord
---@field package ended Future settles when it is to end
---@field package calls table<Channel, Future> each settles when its caller has been seen off
---@field package timer table for the next look at whether to end
---@field package idle_ms? integer
---@field package should_leave? boolean as soon as no work is under way
---@field package successor? string the program to start then
local Engine = {}
Engine.__index = Engine

local WARNINGS_A_MINUTE = 100
local WORK_RECHECK_MS = 250
local LAST_CALLS_MS = 1000
local DELETION_SETTLES_MS = 100

---Sets the one timer. It ends the engine unless a call has set it again, or work is under way.
---@package
---@param ms? number
function Engine:end_after(ms)
  if not ms then
    return
  end
  self.timer:start(ms, 0, function()
    if hook.is_idle() and not (self.successor and hook.is_in_step()) then
      self.ended:settle(true)
    else
      self:end_after(WORK_RECHECK_MS)
    end
  end)
end

---@package
function Engine:plan_end()
  self:end_after((self.should_leave or self.successor) and 0 or self.idle_ms)
end

---@async
---@package
---@param channel Channel
function Engine:serve(channel)
  local next_line = wire.reader(channel)
  local greeting = wire.decode(next_line()) or {} ---@type Greeting
  if greeting.call == "stop" then
    wire.send(channel, { stopping = record.own_mark() })
    channel:drain()
    self.successor = nil
    self.ended:settle(true)
  elseif greeting.call == "hook" then
    answering(channel, greeting, next_line)
    if not self.successor and not self.ended:is_settled() then
      self.successor = succession.find(self.record, greeting)
    end
  end
end

---@package
---@param pipe table
function Engine:take(pipe)
  local channel, closed = Channel.of_socket(pipe), async.future()
  self.calls[channel] = closed
  async.spawn(function()
    async.spawn(self.serve, self, channel):wait()
    channel:close()
    self.calls[channel] = nil
    closed:settle(true)
    self:plan_end()
    silence.clear()
    log_file.trim()
  end)
end

---Nobody could reach or stop an engine whose socket or files have been deleted.
---@package
---@param paths string[]
function Engine:leave_when_deleted(paths)
  for _, path in ipairs(tables.filter(paths, fs.kind)) do
    assert(uv.new_fs_event()):start(filepath.parent(path), {}, function()
      if not fs.kind(path) then
        self.should_leave = true
        self:end_after(DELETION_SETTLES_MS)
      end
    end)
  end
end

---@async
---@package
function Engine:see_callers_off()
  async.after(LAST_CALLS_MS, function()
    for channel in pairs(self.calls) do
      channel:close()
    end
  end)
  while next(self.calls) do
    self.calls[next(self.calls)]:wait()
  end
end

---Whoever started this process has written a record, and holds the lock until then.
---@return BackgroundRecord
local function own_record()
  local mark, stored = record.own_mark(), record.read()
  if not (stored and stored.pid == mark.pid) then
    stored = record.new(mark.pid, failure.check(filepath.program()), 0)
  end
  return tables.merge(stored, { version = embedded.version })
end

---@async
---@package
---@return fun() stop_listening
---@return FileHandle socket_lock
function Engine:listen()
  local _ <close> = launch.lock()
  self.record = own_record()
  local stop_listening, socket_lock = socket.listen(places.address(), function(pipe)
    self:take(pipe)
  end)
  record.write(self.record)
  silence.clear()
  local paths = { places.file("engine.json") }
  if filepath.is_absolute(places.address()) then -- a pipe of Windows is no file
    table.insert(paths, places.address())
  end
  self:leave_when_deleted(paths)
  return stop_listening, socket_lock
end

---@async
return function()
  process.ignore_broken_pipes()
  log.ration(WARNINGS_A_MINUTE)
  local self = setmetatable({ ended = async.future(), calls = {}, timer = uv.new_timer() }, Engine)
  interruption.catch(function()
    self.successor = nil
    self.ended:settle(true)
  end)
  local stop_listening, socket_lock = self:listen()
  self.idle_ms = settings.of(nil, {}).values.backgroundIdleMs
  self:plan_end()

  self.ended:wait()
  stop_listening()
  self:see_callers_off()
  -- Closing would write to the state folder, and so bring back one that has been deleted.
  if not fs.kind(places.folder()) then
    return
  end
  hook.close_all()
  events.announce("engine_stopping")

  local _ <close> = launch.lock()
  uv.fs_close(socket_lock.fd)
  if self.successor then
    async.spawn(launch.start, self.successor, 0):wait()
  end
  record.remove(self.record)
end
