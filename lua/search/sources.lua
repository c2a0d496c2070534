-- What a project has to search, and how that differs from what the index holds.
local archives = require("archive.store")
local digest = require("core.digest")
local filepath = require("base.filepath")
local library = require("skills.library")
local memory = require("memory")
local memory_document = require("memory.document")
local scopes = require("memory.scopes")
local tables = require("base.tables")

---@class Source
---@field kind "memory"|"skill"|"session"
---@field name? string a skill's name, or a session's safe id
---@field path string its key in the index
---@field stamp string changes whenever the content does
---@field text? string all of it, unless it is a session
---@field identity? string of a session's file: an append keeps it
---@field size? integer of that file

local sources = {}

---@param kind "memory"|"skill"
---@param name string?
---@param path string
---@param content string
---@return Source
local function document(kind, name, path, content)
  return { kind = kind, name = name, path = path, stamp = digest.sha256(content), text = content }
end

---@param project Project
---@return Source[]
local function sessions(project)
  local listed = archives.list(project)
  table.sort(listed, function(a, b)
    return a.mtime < b.mtime or (a.mtime == b.mtime and a.id < b.id)
  end)
  return tables.filter_map(listed, function(archive)
    return {
      kind = "session",
      name = archive.id,
      path = archive.jsonl,
      stamp = ("%d:%d:%d.%d"):format(
        archive.ino,
        archive.size,
        archive.ctime.sec,
        archive.ctime.nsec
      ),
      identity = tostring(archive.ino),
      size = archive.size,
    }
  end)
end

---Entries that agents do not get from this file become rules, so that the others keep their lines.
---@param layer MemoryLayer
---@return string rendering
local function given_text(layer)
  if #layer.given == #layer.entries then
    return layer.found.text
  end
  local outline, is_given = memory_document.outline(layer.found.text), tables.set(layer.given)
  for _, entry in ipairs(layer.entries) do
    for line = entry.first, is_given[entry] and 0 or entry.last do
      outline.lines[line] = "***"
    end
  end
  return memory_document.titled(table.concat(outline.lines, "\n"), outline.front_matter)
end

---Memory, skills, then sessions from the oldest.
---@param project Project
---@return Source[]
function sources.list(project)
  local found = tables.filter_map(scopes.read(project).layers, function(layer)
    return layer.given[1] and document("memory", nil, memory.path(layer.store), given_text(layer))
  end)
  for _, skill in ipairs(library.skills(project)) do
    local content = ("%s: %s\n\n%s"):format(skill.name, skill.description, skill.body)
    table.insert(found, document("skill", skill.name, skill.path, content))
  end
  return tables.extend(found, sessions(project))
end

---@class IndexLag
---@field stale Source[] new, changed or not yet read to their end
---@field bytes integer of sessions that remain to be read
---@field gone string[] the keys of those that the index should forget
---@field problems string[] why some could not be read

---@param project Project
---@param sql Sql
---@param current Source[]
---@return IndexLag
function sources.lag(project, sql, current)
  local rows = sql("SELECT key, stamp, problem, identity, offset FROM sources")
  local indexed, lag = tables.by_key(rows, "key"), { stale = {}, bytes = 0, problems = {} }
  for _, source in ipairs(current) do
    local row = indexed[source.path] or {}
    indexed[source.path] = nil
    if row.stamp ~= source.stamp then
      local read = row.identity == source.identity and row.offset or 0
      lag.bytes = lag.bytes + math.max(0, (source.size or 0) - read)
      table.insert(lag.stale, source)
    elseif row.problem then
      local path = filepath.relative(source.path, project.root)
      table.insert(lag.problems, ("%s: %s"):format(path, row.problem))
    end
  end
  lag.gone = tables.sorted_keys(indexed)
  return lag
end

return sources
