-- The memory as agents get it, of all scopes, and the one way to change it. It blocks.
local document = require("memory.document")
local fs = require("base.fs")
local journal = require("memory.journal")
local memory = require("memory")
local uv = require("luv")

---@alias Scope "team"|"local"|"personal"

---@class ScopedEntry: Entry
---@field scope Scope

---@class ScopedMemory: Memory
---@field entries ScopedEntry[] those of `text`

local scopes = { changed_at = memory.changed_at, must_be_readable = memory.must_be_readable }

---Never throws.
---@param project Project
---@return ScopedMemory
function scopes.read(project)
  local found = memory.read(project) --[[@as ScopedMemory]]
  found.entries = document.entries(found.text) --[[@as ScopedEntry[] ]]
  for _, entry in ipairs(found.entries) do
    entry.scope = "team"
  end
  return found
end

---Differs whenever the memory may have changed. It costs only `stat` calls.
---@param project Project
---@return string
function scopes.version(project)
  -- ctime, since a copy can restore the size and the mtime of what it replaces.
  local stat = uv.fs_stat(memory.path(project))
  local rendering = stat
    and ("%d:%d:%d.%d"):format(stat.ino, stat.size, stat.ctime.sec, stat.ctime.nsec)
  return ("%s %s"):format(fs.stamp(journal.path(project)), rendering)
end

---@param project Project
---@param author Author
---@param wanted Patch already redacted
---@param _scope Scope? of the additions
---@return Written
function scopes.apply(project, author, wanted, _scope)
  return require("memory.writer").apply(project, author, wanted)
end

---Records what was changed from outside.
---@param project Project
function scopes.adopt(project)
  require("memory.writer").adopt(project)
end

---@param project Project
---@return string[] texts of what was forgotten or revoked, newest first
function scopes.forgotten(project)
  local history, texts = require("memory.history"), {}
  local now = document.by_id(scopes.read(project).entries)
  for _, change in ipairs(history.differences(history.read(project), 1)) do
    for _, entry in ipairs(change.removed) do
      if change.record.by == "forget" and not now[entry.id] then
        table.insert(texts, 1, entry.text)
      end
    end
  end
  return texts
end

return scopes
