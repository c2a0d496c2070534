-- Replacing a session.jsonl must not lose what only the old one holds.
local digest = require("core.digest")
local failure = require("base.failure")
local fs = require("base.fs")
local growth = require("archive.growth")
local jsonl = require("core.jsonl")
local log = require("hosts.log")
local uv = require("luv")

local rescue = {}

---Logs that cannot be compared, for whatever reason, count as different.
---@param path string a JSONL
---@param other string
---@return boolean is_held the other has all its events
function rescue.is_held_by(path, other)
  local host = log.host_of(other)
  local old <close> = jsonl.open(path, { keys = host.keys, torn = true })
  local new <close> = failure.check(jsonl.open(other, { keys = host.keys }))
  local compared, held
  if host.sift then
    compared, held = pcall(growth.holds_every_record, host, old, new)
  else
    compared, held = pcall(host.holds_every_record, old, new)
  end
  return compared and held
end

---@param path string
---@return string aside a new name beside it
function rescue.name_beside(path)
  return ("%s.broken-%s"):format(path, digest.uuid():sub(1, 8))
end

---Moves the archive's JSONL aside if its successor lacks any of its events.
---@param path string
---@param successor string
---@return string? report what was done, for errors.log
function rescue.keep_if_unique(path, successor)
  if not uv.fs_lstat(path) or rescue.is_held_by(path, successor) then
    return nil
  end
  local aside = rescue.name_beside(path)
  failure.check(fs.rename(path, aside))
  return ("%s had lines that its replacement lacks; it is kept as %s"):format(path, aside)
end

return rescue
