-- Starts the background engine: one at a time, and ever more rarely while it keeps crashing.
local async = require("base.async")
local clock = require("base.clock")
local failure = require("base.failure")
local filepath = require("base.filepath")
local flock = require("core.flock")
local folder_variables = require("place.folder_variables")
local fs = require("base.fs")
local handle = require("base.handle")
local log_file = require("background.log_file")
local places = require("background.places")
local process = require("core.process")
local record = require("background.record")
local tables = require("base.tables")
local uv = require("luv")
local variables = require("base.variables")

local launch = {}

local LOCK_RETRY_MS = 2
local PROMPT_RESTARTS = 3
local FIRST_PAUSE_MS, LONGEST_PAUSE_MS = 10000, 300000
local PROVEN_AFTER_MS = 2 * LONGEST_PAUSE_MS

---The engine serves every project, so it is given only what says where the user's folders are, and
---the options of a sanitizer build.
---@return string[]
local function handed_down()
  local options = variables.list(uv.os_environ(), function(name)
    return name:find("^%u%u?SAN_OPTIONS$")
  end)
  return tables.extend(variables.list(folder_variables.for_all_projects()), options)
end

---Whoever writes the record holds this meanwhile.
---@async
---@return FileHandle
function launch.lock()
  if not filepath.is_absolute(places.folder()) then
    failure.raise("the home folder is not an absolute path; set HOME to one")
  end
  failure.check(fs.make_folder(places.folder(), { private = true, unsynced = true }))
  failure.check(fs.access(places.folder(), "W"))
  local file = handle.open(places.file("start.lock"), "a+")
  while true do
    local is_locked, message, code = flock.try(file.fd)
    if is_locked then
      return file
    end
    failure.check(code == "EAGAIN", message)
    async.sleep(LOCK_RETRY_MS)
  end
end

---The caller holds the lock.
---@param program string
---@param crashes integer
---@return BackgroundRecord
function launch.start(program, crashes)
  local log <close> = log_file.open()
  local arguments = { "watchkeep", "background-engine" }
  local pid = failure.check(process.start_detached(program, arguments, handed_down(), log.fd))
  local engine = record.new(pid, program, crashes)
  record.write(engine)
  return engine
end

---@param crashed BackgroundRecord
---@return integer crashes in a row, with this one
---@return number pause_ms from now, before it may be started again
function launch.after_crash(crashed)
  local age = math.abs(clock.now() - crashed.started)
  if age > PROVEN_AFTER_MS or fs.stamp(crashed.program) ~= crashed.stamp then
    return 1, 0
  elseif crashed.crashes < PROMPT_RESTARTS then
    return crashed.crashes + 1, 0
  end
  local pause = math.min(FIRST_PAUSE_MS * 2 ^ (crashed.crashes - PROMPT_RESTARTS), LONGEST_PAUSE_MS)
  return crashed.crashes + 1, math.max(0, pause - age)
end

return launch
