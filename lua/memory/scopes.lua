-- The memory as agents get it, of all scopes, and the one way to change it. It blocks.
-- Every request of an agent asks for the version, so what writes is loaded on use.
local clock = require("base.clock")
local combined = require("memory.combined")
local context = require("memory.context")
local failure = require("base.failure")
local fs = require("base.fs")
local journal = require("memory.journal")
local memory = require("memory")
local retired = require("memory.retired")
local shared_copies = require("memory.shared_copies")
local stores = require("memory.stores")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local scopes = { read = combined.read, must_be_readable = memory.must_be_readable }

---@param project Project
---@return MemoryStore[] all that may have something for it
local function stores_of(project)
  local all = { stores.team(project), stores.of_clone(project), stores.personal(project) }
  if project.main_root ~= project.root then
    table.insert(all, 2, stores.team(project, project.main_root))
  end
  return all
end

---Differs whenever the memory may have changed. It costs a dozen `stat` calls.
---@param project Project
---@return string
function scopes.version(project)
  local stamps = { fs.stamp(shared_copies.path(project)) or "" }
  for _, own in ipairs(stores_of(project)) do
    -- ctime, since a copy can restore the size and the mtime of what it replaces.
    local stat = uv.fs_stat(memory.path(own))
    local rendering = stat
      and ("%d:%d:%d.%d"):format(stat.ino, stat.size, stat.ctime.sec, stat.ctime.nsec)
    table.insert(stamps, rendering or "")
    table.insert(stamps, fs.stamp(journal.path(own)) or "")
    table.insert(stamps, own.scope ~= "personal" and fs.stamp(retired.path(own)) or "")
  end
  return table.concat(stamps, " ")
end

---When the project's memory or CONTEXT.md was last written. A time that lies ahead says nothing.
---@param project Project
---@return number epoch_ms 0 if there is neither
function scopes.changed_at(project)
  local paths, latest = { context.path(project) }, 0 ---@type string[], number
  for _, own in ipairs(stores_of(project)) do
    if own.scope ~= "personal" then
      table.insert(paths, memory.path(own))
    end
  end
  for _, path in ipairs(paths) do
    local modified = fs.modified_at(path) or 0
    if not clock.is_future(modified) then
      latest = math.max(latest, modified)
    end
  end
  return latest
end

---@param seen ScopedMemory
---@return string[] paths of the files that agents get entries from
function scopes.files(seen)
  return tables.filter_map(seen.layers, function(layer)
    return layer.given[1] and memory.path(layer.store)
  end)
end

---Throws if the memory is unreadable, or has no such entry.
---@param seen ScopedMemory
---@param typed string an id
---@return ScopedEntry
function scopes.entry_named(seen, typed)
  memory.must_be_readable(seen)
  local problem = "No entry has the id %s; `watchkeep memory` and /memory show list the ids."
  return tables.by_key(seen.entries, "id")[typed:lower()]
    or failure.raise(problem, text.quote(typed))
end

---Revisions and retirements go to whichever scope has the entry.
---@param project Project
---@param author Author
---@param wanted Patch already redacted
---@param scope Scope? of the additions. A pass or a tool gives "team" or "personal" only for a person.
---@return Routed
function scopes.apply(project, author, wanted, scope)
  local routing, sources = require("memory.routing"), require("memory.sources")
  local routed = routing.apply(project, author, sources.without_quotations(wanted), scope)
  sources.record(project, author, wanted, routed.done)
  if routed.changed and routed.scope == "team" then
    require("memory.upkeep").try_across_worktrees(project)
  end
  return routed
end

---Records what was changed from outside.
---@param project Project
function scopes.adopt(project)
  local writer = require("memory.writer")
  if require("memory.routing").passes_write_team(project) then
    writer.adopt(stores.team(project))
  elseif memory.read(stores.team(project)).origin == "checkout" then
    require("memory.upkeep").record_team(project)
  end
  writer.adopt(stores.of_clone(project))
end

---@param project Project
---@return string[] texts of what was forgotten or revoked in this clone, newest first
function scopes.forgotten(project)
  if not fs.kind(retired.path(stores.of_clone(project))) then
    return {}
  end
  local seen = combined.read(project)
  local passed, texts = {}, {}
  for _, entry in ipairs(seen.entries) do
    passed[entry.id] = true
  end
  for index = #seen.retirements, 1, -1 do
    local line = seen.retirements[index]
    if line.kind == "forgotten" and line.text and not passed[line.id] then
      passed[line.id] = true
      table.insert(texts, line.text)
    end
  end
  return texts
end

---As far as the journals reach back.
---@param project Project
---@param session_ids string[]
---@return ScopedEntry[] entries in force that those sessions added or revised
function scopes.learned_from(project, session_ids)
  local seen, is_asked, learned = combined.read(project), tables.set(session_ids), {}
  for _, layer in ipairs(seen.layers) do
    local history = require("memory.history")
    for _, change in ipairs(history.differences(history.read(layer.store), 1)) do
      for _, entry in ipairs(is_asked[change.record.session] and change.added or {}) do
        learned[entry.id] = true
      end
    end
  end
  return tables.filter(seen.entries, function(entry)
    return learned[entry.id]
  end)
end

return scopes
