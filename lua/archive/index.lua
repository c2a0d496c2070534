-- INDEX.md: one line for each of the newest sessions.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local project_store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@class IndexEntry
---@field id string the safe id
---@field date string YYYY-MM-DD, unless a hand or an earlier plugin wrote something else
---@field title string
---@field line string as it stands in the file

local index = {}

local HEADING = "# Session Index"

---@param project Project
---@return string
function index.path(project)
  return project.logs_dir .. "/INDEX.md"
end

---@param project Project
---@return string target of the lock, which all who write this index share
local function lock_path(project)
  return filepath.parent(project.logs_dir) .. "/session-index"
end

---@param project Project
---@return string
local function legacy_path(project)
  return lock_path(project) .. ".md"
end

---@param id string
---@param date string
---@param title string
---@return IndexEntry
function index.entry(id, date, title)
  local line = ("- [%s](%s/session.md) — %s — %s"):format(id, id, date, title)
  return { id = id, date = date, title = title, line = line }
end

---@param content string?
---@return IndexEntry[] entries
---@return string[] notes lines of any other shape
local function parse(content)
  local entries, notes = {}, {}
  for _, line in ipairs(text.lines(text.clean(content or ""))) do
    local id, date, title = line:match("^%- %[([^%]]+)%]%([^)]*%) — (.-) — (.*)$")
    if id then
      table.insert(entries, { id = id, date = date, title = text.trim(title), line = line })
    elseif not text.is_blank(line) and text.trim(line) ~= HEADING then
      table.insert(notes, line)
    end
  end
  return entries, notes
end

---Sorts by date, undated last. Of entries that share an id, the first has the place and the last
---has the say.
---@param entries IndexEntry[]
---@return IndexEntry[]
local function arrange(entries)
  local unique, place = {}, {}
  for _, entry in ipairs(entries) do
    place[entry.id] = place[entry.id] or #unique + 1
    unique[place[entry.id]] = entry
  end
  local keys = {}
  for position, entry in ipairs(unique) do
    local day = entry.date:match("^%d%d%d%d%-%d%d%-%d%d") or "undated"
    keys[entry] = ("%s %09d"):format(day, position)
  end
  table.sort(unique, function(a, b)
    return keys[a] < keys[b]
  end)
  return unique
end

---@param project Project
---@return IndexEntry[]
local function read_legacy(project)
  local entries = parse((project_store.read(project, legacy_path(project))))
  for _, entry in ipairs(entries) do
    entry.line = entry.line:gsub("^(%- %[[^%]]+%]%()session%-logs/", "%1")
  end
  return entries
end

---Oldest first, those of a legacy index included. What cannot be read has no entries.
---@param project Project
---@return IndexEntry[]
function index.read(project)
  local current = parse((project_store.read(project, index.path(project))))
  return arrange(tables.extend(read_legacy(project), current))
end

---@param project Project
---@return string[] notes the lines that people have added
function index.notes(project)
  local _, notes = parse((project_store.read(project, index.path(project))))
  return notes
end

---@param project Project
---@param additions IndexEntry[]
---@param more_notes string[]?
---@return string? content nil if the file already says that
---@return boolean holds_legacy there is a legacy index, and all its ids are in this one
local function merge(project, additions, more_notes)
  local before, message, code = project_store.read(project, index.path(project))
  failure.check(before or fs.is_absence(code), message)
  local current, notes = parse(before)
  local noted = tables.set(notes)
  for _, note in ipairs(more_notes or {}) do
    if not noted[note] then
      table.insert(notes, note)
    end
  end
  local legacy, listed = read_legacy(project), tables.by_key(current, "id")
  local all = tables.joined(legacy, current)
  for _, entry in ipairs(additions) do
    local old = listed[entry.id]
    if not (old and old.date == entry.date and old.title == entry.title) then
      table.insert(all, entry)
    end
  end
  local newest = tables.last(arrange(all), tuning.archive(project).index_entries)

  local kept, holds_legacy = tables.by_key(newest, "id"), #legacy > 0
  for _, entry in ipairs(legacy) do
    holds_legacy = holds_legacy and kept[entry.id] ~= nil
  end
  local lines = tables.extend({ HEADING, "" }, notes)
  if #notes > 0 then
    table.insert(lines, "")
  end
  for _, entry in ipairs(newest) do
    table.insert(lines, entry.line)
  end
  local after = table.concat(lines, "\n") .. "\n"
  return after ~= before and after or nil, holds_legacy
end

---Adds or refreshes lines. It may wait for the lock, so run it in a job.
---@param project Project
---@param additions IndexEntry[]
---@param notes? string[]
function index.update(project, additions, notes)
  local content, holds_legacy = merge(project, additions, notes)
  if not (content or holds_legacy) then
    return
  end
  failure.check(project_store.prepare(project, project.logs_dir))
  local _ <close> = failure.check(project_store.lock(project, lock_path(project)))
  -- The plugin that keeps the legacy file does not take the lock.
  local legacy = legacy_path(project)
  local legacy_stamp = fs.stamp(legacy)
  content, holds_legacy = merge(project, additions, notes)
  if content then
    fs.remove_abandoned(index.path(project))
    failure.check(project_store.replace(project, index.path(project), content, { private = true }))
  end
  if holds_legacy and legacy_stamp == fs.stamp(legacy) then
    fs.unlink(legacy)
  end
end

---Takes a session's line out, and leaves every other byte. It may wait for the lock.
---@param project Project
---@param id string the safe id
function index.remove(project, id)
  local line = "\n%- %[" .. text.as_pattern(id) .. "%]%([^\n]*"
  for _, path in ipairs({ index.path(project), legacy_path(project) }) do
    if ("\n" .. (project_store.read(project, path) or "")):find(line) then
      local _ <close> = failure.check(project_store.lock(project, lock_path(project)))
      local rest = ("\n" .. failure.check(project_store.read(project, path))):gsub(line, "")
      failure.check(project_store.replace(project, path, rest:sub(2), { private = true }))
    end
  end
end

return index
