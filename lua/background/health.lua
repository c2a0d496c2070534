local clock = require("base.clock")
local fs = require("base.fs")
local places = require("background.places")
local record = require("background.record")
local silence = require("background.silence")
local tables = require("base.tables")
local text = require("base.text")

---@class BackgroundStatus
---@field state "running"|"silent"|"crashed"|"stopped"
---@field pid? integer
---@field version? string
---@field program? string
---@field started? string
---@field crashes? integer in a row
---@field log string

---@return BackgroundStatus
local function status()
  local engine, log = record.read(), places.file("engine.log")
  local fate = record.fate(engine)
  if not (engine and fate) then
    return { state = "stopped", log = log }
  end
  local state, crashes = "running", engine.crashes
  if fate == "ended" then
    state, crashes = "crashed", crashes + 1
  elseif silence.duration(engine) then
    state = "silent"
  end
  return {
    state = state,
    pid = engine.pid,
    version = engine.version,
    program = engine.program,
    started = clock.iso(engine.started),
    crashes = crashes,
    log = log,
  }
end

---@param data BackgroundStatus
---@return Finding?
local function trouble_in(data)
  if data.state == "silent" then
    return {
      problem = ("The background engine (process %d) does not answer hooks"):format(data.pid),
      remedy = "Run `watchkeep stop`. The next hook starts another.",
    }
  elseif (data.crashes or 0) == 0 then
    return nil
  end
  local remedy = "Nothing stored is lost. %s may give the cause. After `watchkeep stop`, the next "
    .. "hook starts it without a pause."
  return {
    problem = "The background engine has crashed " .. text.count(data.crashes, "time"),
    remedy = remedy:format(data.log),
    advice = data.state == "running" or data.crashes == 1 or nil,
  }
end

---@return Finding?
local function obstacle()
  local folder = fs.nearest_existing(places.folder())
  if fs.kind(folder) == "directory" and fs.access(folder, "W") then
    return nil
  end
  return {
    problem = ("The background engine cannot keep its files in %s"):format(folder),
    remedy = "Make that a folder that you can write in, or set XDG_STATE_HOME to one.",
  }
end

---@type Health
return {
  title = "Hooks",
  order = 5,
  status = status,
  describe = function(data)
    local line = "The background engine is not running; a hook starts it"
    if data.state == "running" or data.state == "silent" then
      local said = "The background engine is running (version %s, process %d, since %s)"
      line = said:format(data.version or "not known yet", data.pid, data.started)
    end
    local trouble = trouble_in(data)
    return { line, trouble and trouble.problem }
  end,
  doctor = function()
    return tables.extend({ trouble_in(status()) }, { obstacle() })
  end,
}
