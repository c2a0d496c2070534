-- The dated copies kept beside the memory: backups of MEMORY.md and rotated journals.
local clock = require("base.clock")
local digest = require("core.digest")
local failure = require("base.failure")
local fs = require("base.fs")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")

---@class CopyKind
---@field prefix string
---@field suffix string
---@field at_most number

local copies = {}

---@type CopyKind
copies.BACKUP = { prefix = "MEMORY.md.memory-backup-", suffix = "", at_most = 20 }
---@type CopyKind
copies.JOURNAL = { prefix = "memory-log-", suffix = ".jsonl", at_most = math.huge }

-- These are what a person recovers from, so no script can lower them.
local ALWAYS_KEPT = 5
local RECENT_MS = 3600000
local STAMP = "(%d%d%d%d%-%d%d%-%d%dT%d%d%-%d%d%-%d%d%-%d%d%dZ)%-" .. ("[0-9a-f]"):rep(8)
local LAST_MS = 253402300799999 -- the end of the year 9999

---@class Copy
---@field path string
---@field stamp string
---@field modified number

---The names give the order, since copying a project changes its files' times.
---@param project Project
---@param kind CopyKind
---@return Copy[] copies newest first
function copies.list(project, kind)
  local shape = "^" .. text.as_pattern(kind.prefix) .. STAMP .. text.as_pattern(kind.suffix) .. "$"
  ---@type Copy[]
  local found = tables.filter_map(fs.list(project.memory_dir), function(name)
    local path, stamp = project.memory_dir .. "/" .. name, name:match(shape)
    return stamp and { path = path, stamp = stamp, modified = fs.modified_at(path) or 0 }
  end)
  table.sort(found, function(a, b)
    if a.stamp ~= b.stamp then
      return a.stamp > b.stamp
    elseif a.modified ~= b.modified then
      return a.modified > b.modified
    end
    return a.path > b.path
  end)
  return found
end

---The present; or, if the clock has been set back, the first millisecond after the newest copy.
---@param newest Copy?
---@return string
local function next_stamp(newest)
  local low, high = clock.now(), LAST_MS
  if not newest or clock.stamp(low) > newest.stamp then
    return clock.stamp(low)
  end
  while low < high do
    local middle = (low + high) // 2
    if clock.stamp(middle) > newest.stamp then
      high = middle
    else
      low = middle + 1
    end
  end
  return clock.stamp(low)
end

---Stores one more copy, then removes those that are no longer needed.
---@param project Project
---@param kind CopyKind
---@param content string
function copies.keep(project, kind, content)
  local name = ("%s%s-%s%s"):format(
    kind.prefix,
    next_stamp(copies.list(project, kind)[1]),
    digest.uuid():sub(1, 8),
    kind.suffix
  )
  local path = project.memory_dir .. "/" .. name
  failure.check(store.replace(project, path, content, { private = true }))
  for rank, copy in ipairs(copies.list(project, kind)) do
    local is_recent = math.abs(clock.now() - copy.modified) < RECENT_MS and rank <= kind.at_most
    if rank > ALWAYS_KEPT and not is_recent and copy.path ~= path then
      fs.unlink(copy.path)
    end
  end
end

return copies
