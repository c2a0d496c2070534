-- Keeps a notice from repeating the host's own. That one is written after the hook, so it has to be
-- foreseen; the transcript then shows whether it came, and a change that it left out is told after all.
local async = require("base.async")
local clock = require("base.clock")
local dialect = require("hook.dialect")
local filepath = require("base.filepath")
local fs = require("base.fs")
local relayed = require("workspace.relayed")
local stat = require("core.stat")
local tables = require("base.tables")
local transcript = require("hook.transcript")
local workspace = require("workspace")

local relays = {}

-- The host writes its transcript on a timer, so a quick reply's hook may come before its notice is there.
local LOG_LAG_MS, LOOK_AGAIN_MS = 400, 20

---@class Tracked
---@field versions table<string, FileVersion> by real path, of the files whose next change the host will show
---@field known table<string, true> the paths of all that it has had
---@field mark? integer in the transcript, when its latest notice was foreseen
---@field logged_by? number monotonic: that notice is waited for no longer

---@type table<Session, Tracked>
local tracked = setmetatable({}, { __mode = "k" })

---@param session Session
---@return OwnNotices?
local function own_notices_of(session)
  return dialect.of(session).calls().own_notices
end

---@param session Session
---@param use ToolUse
---@param result ToolResult
function relays.note(session, use, result)
  local own_notices = own_notices_of(session)
  if not own_notices then
    return
  end
  for named, tracking in pairs(own_notices.effect_of(use, result)) do
    tracked[session] = tracked[session] or { versions = {}, known = {} }
    local files, path = tracked[session], fs.real_path(named)
    if tracking ~= "if_new" or not files.known[path] then
      files.versions[path] = tracking ~= "ends" and stat.version(path) or nil
    end
    files.known[path] = true
  end
end

---@param session Session whose host has begun anew, or has compacted its conversation
function relays.forget(session)
  tracked[session] = nil
end

---For a hook that goes into the same request as the host's own notice.
---@param session Session
---@return table<string, true>? paths of the files that it will show
function relays.foresee(session)
  local files, paths = tracked[session], {}
  for path, version in pairs(files and files.versions or {}) do
    if stat.version(path) ~= version then
      paths[path] = true
      -- Otherwise more hooks may go into that request, and each has to leave the change to the host.
      if session.hears_steps then
        files.versions[path] = nil
      end
    end
  end
  if not next(paths) then
    return nil
  end
  files.mark, files.logged_by = transcript.mark(session), nil
  return paths
end

---@param session Session
---@param path string
local function has_shown(session, path)
  if not session.hears_steps then
    tracked[session].versions[path] = nil
  end
end

---@param session Session
---@param mark integer
---@return boolean is_awaited the transcript has no notice yet of some change that was left to the host
local function take_logged(session, mark)
  local tracker = workspace.tracker(session)
  local lines = transcript.lines_since(session, mark)
  if not lines then
    for path in pairs(tracker.relayed) do
      has_shown(session, path)
    end
    relayed.take_on_trust(tracker)
    return false
  end
  local awaited = tables.merge(tracker.relayed)
  for _, notice in ipairs(assert(own_notices_of(session)).logged(lines)) do
    local path = fs.real_path(filepath.native(notice.path))
    has_shown(session, path)
    relayed.shown(tracker, path, notice.lines)
    awaited[path] = nil
  end
  return next(awaited) ~= nil
end

---Takes what the host has shown since as told.
---@async
---@param session Session
function relays.verify(session)
  local files = tracked[session]
  if not (files and files.mark and next(workspace.tracker(session).relayed)) then
    return
  end
  local logged_by = files.logged_by or clock.monotonic() + LOG_LAG_MS
  files.logged_by = logged_by
  -- Without a hook for the step, this call may belong to the very request that is to carry the notice.
  while
    take_logged(session, files.mark)
    and session.hears_steps
    and clock.monotonic() < logged_by
  do
    async.sleep(LOOK_AGAIN_MS)
  end
end

return relays
