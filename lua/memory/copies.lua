-- The dated copies kept beside the memory: backups of MEMORY.md and rotated journals.
local clock = require("base.clock")
local digest = require("core.digest")
local failure = require("base.failure")
local fs = require("base.fs")
local store = require("project.store")
local tables = require("base.tables")
local uv = require("luv")

---@class CopyKind
---@field prefix string
---@field suffix string
---@field at_most number

local copies = {}

---@type CopyKind
copies.BACKUP = { prefix = "MEMORY.md.memory-backup-", suffix = "", at_most = 20 }
---@type CopyKind
copies.JOURNAL = { prefix = "memory-log-", suffix = ".jsonl", at_most = math.huge }

local ALWAYS_KEPT = 5
local RECENT_MS = 3600000
local STAMP = "%d%d%d%d%-%d%d%-%d%dT%d%d%-%d%d%-%d%d%-%d%d%dZ%-" .. ("[0-9a-f]"):rep(8)

---@param project Project
---@param kind CopyKind
---@return { path: string, modified: number }[] copies newest first
function copies.list(project, kind)
  local shape = "^"
    .. kind.prefix:gsub("%p", "%%%0")
    .. STAMP
    .. kind.suffix:gsub("%p", "%%%0")
    .. "$"
  ---@type { path: string, modified: number }[]
  local found = tables.map(fs.list(project.memory_dir), function(name)
    local path = project.memory_dir .. "/" .. name
    return name:find(shape) and { path = path, modified = fs.modified_at(path) or 0 }
  end)
  table.sort(found, function(a, b)
    return a.modified > b.modified or (a.modified == b.modified and a.path > b.path)
  end)
  return found
end

---Stores one more copy, then removes those that are no longer needed.
---@param project Project
---@param kind CopyKind
---@param content string
function copies.keep(project, kind, content)
  local name = ("%s%s-%s%s"):format(
    kind.prefix,
    clock.stamp(),
    digest.uuid():sub(1, 8),
    kind.suffix
  )
  local path = project.memory_dir .. "/" .. name
  failure.check(store.replace(project, path, content, { private = true }))
  for rank, copy in ipairs(copies.list(project, kind)) do
    local is_recent = clock.now() - copy.modified < RECENT_MS and rank <= kind.at_most
    if rank > ALWAYS_KEPT and not is_recent and copy.path ~= path then
      uv.fs_unlink(copy.path)
    end
  end
end

return copies
