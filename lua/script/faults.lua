-- What this process knows of each script that it runs for sessions: the last version that worked,
-- the faults already reported, and how often it has overrun. Jobs share that knowledge.
local clock = require("base.clock")
local digest = require("core.digest")
local fs = require("base.fs")
local log = require("base.log")
local marshal = require("core.marshal")
local shared = require("core.shared")
local state = require("place.state")
local user = require("place.user")
local uv = require("luv")

---@class ScriptHistory
---@field version string the source, or the reason that there is none
---@field last_good? string
---@field reported table<string, true>
---@field overruns integer
---@field stalls integer since it last answered: a busy machine can cause one too
---@field suspended? string why
---@field value? table what `last_good` returned, for a script that returns a table
---@field broken? string why this version of such a script cannot be used

---@class FaultNote
---@field digest string of the version at fault
---@field message string
---@field at integer
---@field pid integer
---@field suspended boolean

local faults = {}

local OVERRUNS_BEFORE_SUSPENSION = 3
local MAX_NOTES = 100

---@param fault Fault
---@return string
function faults.describe(fault)
  return ("%s%s: %s"):format(fault.file, fault.line and ":" .. fault.line or "", fault.message)
end

---@param script Script
---@return string
local function version_of(script)
  return script.source or ("\0" .. script.problem)
end

---An edit starts a new history, in which only the last good version is carried over.
---@param script Script
---@return ScriptHistory
function faults.history(script)
  local history = marshal.decode(shared.get("policy " .. script.file) or "{}")
  if history.version == version_of(script) then
    return history
  end
  return {
    version = version_of(script),
    last_good = history.last_good,
    value = history.value,
    reported = {},
    overruns = 0,
    stalls = 0,
  }
end

---@param script Script
---@param history ScriptHistory
function faults.remember(script, history)
  shared.set("policy " .. script.file, marshal.encode(history))
end

---For a script that is gone, so that a broken one put in its place does not bring it back.
---@param file string
function faults.forget(file)
  if shared.get("policy " .. file) then
    shared.set("policy " .. file, marshal.encode({}))
  end
end

---@return string
local function notes_folder()
  return user.state_dir() .. "/policy-faults"
end

---@param script Script
---@return string
local function note_path(script)
  return state.keyed_path(notes_folder(), script.file, 24)
end

---Notes that the script has loaded and answered in time.
---@param script Script
---@param before ScriptHistory as it was when the script was asked
function faults.record_sound(script, before)
  if before.last_good == script.source and before.stalls == 0 then
    return
  end
  local history = faults.history(script)
  if history.stalls > 0 and history.overruns == 0 then -- the machine was at fault
    history.reported.overrun = nil
    fs.remove(note_path(script))
  end
  history.last_good, history.stalls = script.source, 0
  faults.remember(script, history)
end

---Tells the host's log, once for each place in each version, and leaves a note for `status`.
---@param script Script
---@param fault Fault its message already redacted
---@param suspend? boolean at once
function faults.record(script, fault, suspend)
  local history, message = faults.history(script), faults.describe(fault)
  local place = "overrun"
  if fault.kind == "overrun" then
    history.overruns = history.overruns + 1
  elseif fault.kind == "stall" then
    history.stalls = history.stalls + 1
  else
    place = fault.kind .. (fault.line or "")
  end
  local is_news = not history.reported[place]
  if is_news then
    log.warn("%s", message)
  end
  if suspend or history.overruns + history.stalls >= OVERRUNS_BEFORE_SUSPENSION then
    history.suspended, is_news = message, true
  end
  history.reported[place] = true
  faults.remember(script, history)
  if is_news then
    shared.set("newest fault", digest.uuid())
    state.note(note_path(script), {
      digest = digest.sha256(history.version),
      message = message,
      at = clock.now(),
      pid = uv.os_getpid(),
      suspended = history.suspended ~= nil,
    })
    state.prune(notes_folder(), MAX_NOTES)
  end
end

---@return string? mark that changes whenever this process notes a fault
function faults.newest_mark()
  return shared.get("newest fault")
end

---The latest fault of this very version, in whichever process it happened.
---@param script Script
---@return FaultNote?
function faults.latest(script)
  local note = state.read(note_path(script))
  if not (note and note.digest == digest.sha256(version_of(script))) then
    return nil
  end
  -- A suspension ends with the process that imposed it.
  note.suspended = note.suspended and uv.kill(note.pid, 0) == 0
  return note
end

return faults
