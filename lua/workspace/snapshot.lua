-- A file as it was at one moment.
local clock = require("base.clock")
local digest = require("core.digest")
local fs = require("base.fs")
local stat = require("core.stat")

---@class Snapshot
---@field version FileVersion
---@field content? string of a regular file within the limit
---@field digest? string stands in for content that was let go
---@field fresh? boolean taken so soon after a write that another could leave the same version

local snapshot = {}

---Stands for what a session has seen of a file, when that is nothing to compare with.
---@type Snapshot
snapshot.NOTHING = { version = "" }

local MAX_BYTES = 1024 * 1024 -- bounds what a step reads of one file
local ANY_FOLDER = "folder" -- as a digest: the files in one are reported under their own names
snapshot.CLOCK_TICK_MS = 20 -- above the coarsest tick that Linux stamps files with

---@param version string of a local file
---@return integer epoch_ms
function snapshot.changed_at(version)
  return (tonumber(version:match("%d+$")) or 0) // 1000000
end

---@param version string
---@return boolean
local function is_fresh(version)
  return math.abs(clock.now() - snapshot.changed_at(version)) < snapshot.CLOCK_TICK_MS
end

---@param path string a local file
---@return Snapshot? snapshot nil if the file cannot be examined
function snapshot.take(path)
  local content, version, code = stat.read(path, MAX_BYTES)
  if content then
    return { version = version, content = content, fresh = is_fresh(version) }
  elseif code == "EFBIG" or code == "EINVAL" or fs.is_absence(code) then
    local only_version = stat.version(path)
    local stand_in = code == "EINVAL" and fs.kind(path) == "directory" and ANY_FOLDER or nil
    return only_version ~= nil and { version = only_version, digest = stand_in } or nil
  end
  return nil
end

---@param state Snapshot
---@return string?
function snapshot.digest(state)
  return state.content and digest.sha256(state.content) or state.digest
end

---@param version FileVersion of a local file
---@return integer bytes
function snapshot.size(version)
  return math.tointeger(tonumber((version or ""):match("^%d+:%d+:(%d+)"))) or 0
end

---@param state Snapshot?
---@return string? text to compare with: empty for an absent file, and nil if the content is not kept
function snapshot.text(state)
  return state and (state.content or state.version == false and "") or nil
end

---Enough to tell a change by, but not to show one.
---@param state Snapshot
---@return Snapshot
function snapshot.without_content(state)
  return { version = state.version, digest = snapshot.digest(state), fresh = state.fresh }
end

---By content where both sides have it, and otherwise by version.
---@param a Snapshot
---@param b Snapshot
---@return boolean
function snapshot.same(a, b)
  if a.content and b.content then
    return a.content == b.content
  elseif (a.content or a.digest) and (b.content or b.digest) then
    return snapshot.digest(a) == snapshot.digest(b)
  end
  return a.version == b.version
end

return snapshot
