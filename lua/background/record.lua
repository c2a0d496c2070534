-- Which process the background engine is. An engine that ends well removes the record, so one whose
-- process has gone marks a crash.
local clock = require("base.clock")
local fs = require("base.fs")
local places = require("background.places")
local process = require("core.process")
local state = require("place.state")
local tables = require("base.tables")
local uv = require("luv")

---A pid with what tells its process from a later holder, or from one in a container.
---@class ProcessMark
---@field pid integer
---@field birth? integer
---@field realm? string

---@class BackgroundRecord: ProcessMark
---@field program string
---@field stamp? string of that file
---@field started integer epoch milliseconds
---@field crashes integer of the engines before it, in a row
---@field version? string once it listens

local record = {}

---@param pid integer
---@return ProcessMark
local function mark_of(pid)
  return { pid = pid, birth = process.birth(pid), realm = process.realm() }
end

---@return ProcessMark
function record.own_mark()
  return mark_of(math.tointeger(uv.os_getpid()) --[[@as integer]])
end

---@param pid integer of a process that has just started
---@param program string
---@param crashes integer
---@return BackgroundRecord
function record.new(pid, program, crashes)
  return tables.merge(mark_of(pid), {
    program = program,
    stamp = fs.stamp(program),
    started = clock.now(),
    crashes = crashes,
  })
end

---@param mark ProcessMark?
---@return "running"|"ended"|nil fate nil if it cannot be told, as after a reboot
function record.fate(mark)
  if not (mark and mark.realm and mark.realm == process.realm()) then
    return nil
  end
  return mark.birth and process.birth(mark.pid) == mark.birth and "running" or "ended"
end

---@param mark ProcessMark
function record.kill(mark)
  if record.fate(mark) == "running" then
    uv.kill(mark.pid, "sigkill")
  end
end

---@return BackgroundRecord?
function record.read()
  local stored = state.read(places.file("engine.json")) or {}
  for _, key in ipairs({ "pid", "started", "crashes" }) do
    if math.type(stored[key]) ~= "integer" then
      return nil
    end
  end
  return type(stored.program) == "string" and stored or nil
end

---@param engine BackgroundRecord
function record.write(engine)
  state.note(places.file("engine.json"), engine)
end

---@param mark ProcessMark nothing is removed if the record is another's by now
function record.remove(mark)
  local stored = record.read()
  if stored and stored.pid == mark.pid then
    fs.remove(places.file("engine.json"))
  end
end

return record
