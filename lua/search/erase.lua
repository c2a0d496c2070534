-- Deletes each of the user's search indexes that holds a session. They are only caches, and one may
-- belong to another release or to a worktree that has gone, so none is edited. It blocks.
local index_files = require("search.index_files")
local sqlite = require("core.sqlite")
local tables = require("base.tables")

local PATIENCE_MS = 250

---One that is being written, or cannot be read, may hold anything.
---@param path string
---@param names table<string, true>
---@return boolean
local function may_hold(path, names)
  local connection <close> = sqlite.open(path, PATIENCE_MS)
  local rows = connection
    and connection:run("BEGIN IMMEDIATE")
    and connection:run("SELECT key FROM sources")
  for _, row in ipairs(rows or {}) do
    if names[row.key:match("([^/]+)/session%.jsonl$")] then
      return true
    end
  end
  return not rows
end

---@param names string[] the safe ids of sessions
---@return boolean found
return function(names)
  local found = false
  for _, path in ipairs(index_files.all()) do
    if may_hold(path, tables.set(names)) then
      index_files.remove(path)
      found = true
    end
  end
  return found
end
