-- Keeps a notice from repeating the host's own. That one is written after the hook, so it has to be
-- foreseen; the transcript then shows whether it came, and a change that it left out is told after all.
local dialect = require("hook.dialect")
local filepath = require("base.filepath")
local fs = require("base.fs")
local relayed = require("workspace.relayed")
local stat = require("core.stat")
local transcript = require("hook.transcript")
local workspace = require("workspace")

local relays = {}

---@class Tracked
---@field versions table<string, FileVersion> by real path, of the files whose next change the host will show
---@field known table<string, true> the paths of all that it has had
---@field mark? integer in the transcript, when its latest notice was foreseen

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
    end
  end
  -- Otherwise more hooks may go into that request, and each has to leave the change to the host.
  for path in pairs(session.hears_steps and paths or {}) do
    files.versions[path] = nil
  end
  if not next(paths) then
    return nil
  end
  files.mark = transcript.mark(session)
  return paths
end

---@param session Session
---@param path string
local function has_shown(session, path)
  if not session.hears_steps then
    tracked[session].versions[path] = nil
  end
end

---Takes what the host has shown since as told.
---@param session Session
function relays.verify(session)
  local mark = tracked[session] and tracked[session].mark
  if not (mark and next(workspace.tracker(session).relayed)) then
    return
  end
  local tracker = workspace.tracker(session)
  local lines = transcript.lines_since(session, mark)
  if not lines then
    for path in pairs(tracker.relayed) do
      has_shown(session, path)
    end
    return relayed.take_on_trust(tracker)
  end
  for _, notice in ipairs(assert(own_notices_of(session)).logged(lines)) do
    local path = fs.real_path(filepath.native(notice.path))
    has_shown(session, path)
    relayed.shown(tracker, path, notice.lines)
  end
end

return relays
