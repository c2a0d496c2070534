-- Replacing a session.jsonl must not lose what only the old one holds.
local digest = require("core.digest")
local failure = require("base.failure")
local fs = require("base.fs")
local growth = require("archive.growth")
local jsonl = require("core.jsonl")
local log = require("hosts.log")
local uv = require("luv")

local rescue = {}

---Moves the archive's JSONL aside if its successor lacks any of its events.
---@param path string
---@param successor string
---@return string? report what was done, for errors.log
function rescue.keep_if_unique(path, successor)
  if not uv.fs_lstat(path) then
    return nil
  end
  local host = log.host_of(successor)
  local old <close> = jsonl.open(path, { keys = host.keys, torn = true })
  local new <close> = failure.check(jsonl.open(successor, { keys = host.keys }))
  -- Logs that cannot be compared, for whatever reason, are both kept.
  local compared, held
  if host.sift then
    compared, held = pcall(growth.holds_every_record, host, old, new)
  else
    compared, held = pcall(host.holds_every_record, old, new)
  end
  if compared and held then
    return nil
  end
  local aside = ("%s.broken-%s"):format(path, digest.uuid():sub(1, 8))
  failure.check(fs.rename(path, aside))
  return ("%s had lines that its replacement lacks; it is kept as %s"):format(path, aside)
end

return rescue
