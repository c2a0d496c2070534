-- Makes a session private, and undoes that. All of this blocks.
local archives = require("archive.store")
local descent = require("place.descent")
local failure = require("base.failure")
local fs = require("base.fs")
local learned = require("privacy.learned")
local log = require("hosts.log")
local places = require("privacy.places")
local private = require("place.private")
local tables = require("base.tables")
local text = require("base.text")
local traces = require("privacy.traces")

---@class PrivacyReport
---@field root string
---@field session string
---@field descendants string[] its subagents, forks and successors, and theirs
---@field erased Trace[]
---@field learned LearnedEntry[]
---@field candidates LearnedCandidate[] for skills
---@field problems string[] why something could not be erased

local privacy = {}

-- A shorter start could be a slip, and what is erased does not come back.
local LEAST_START_CHARS = 8

---@param project Project
---@return SessionHeader[]
local function archived_headers(project)
  return tables.filter_map(archives.list(project), function(archive)
    local _, header = log.host_of(archive.jsonl)
    return header
  end)
end

---Any id is taken, since a session may never have been archived.
---@param project Project
---@param typed string an id, the name of an archive's folder, or the start of an id
---@return string id
function privacy.identify(project, typed)
  typed = text.trim(typed)
  if typed == "" then
    failure.usage("ID must be a session's id, or the start of one")
  elseif private.is_private(typed) then
    return typed
  end
  local exact = archives.find(project, typed)
  if exact then
    local _, header = log.host_of(exact.jsonl)
    return header and header.id or typed
  end
  local known = tables.merge(
    tables.by_key(private.list(), "session"),
    tables.by_key(archived_headers(project), "id")
  )
  local matches = tables.filter(tables.sorted_keys(known), function(id)
    local at = id:lower():find(typed:lower(), 1, true)
    -- DSH's ids all begin alike, so people copy what follows.
    return at == 1 or (at ~= nil and #typed >= LEAST_START_CHARS)
  end)
  if matches[2] or (matches[1] and #typed < math.min(LEAST_START_CHARS, #matches[1])) then
    local named = text.printable_line(table.concat(tables.first(matches, 5), ", "))
    failure.raise("%s is only the start of an id; type more of one: %s", text.quote(typed), named)
  end
  return matches[1] or typed
end

---@param id string
---@param projects Project[] the first is the caller's
---@return string[] ids
local function mark_descendants(id, projects)
  local known, searched = descent.list(), {}
  for position, project in ipairs(projects) do
    if not searched[project.logs_dir] and (position == 1 or archives.find(project, id)) then
      searched[project.logs_dir] = true
      for _, header in ipairs(archived_headers(project)) do
        if header.parent then
          table.insert(known, { session = header.id, parent = header.parent })
        end
      end
    end
  end
  return tables.filter_map(descent.below({ id }, known), function(child)
    private.mark(child.session, child.parent)
    return child.session
  end)
end

---The mark comes first, so that nothing is stored behind the erasing. Doing it again is harmless.
---@param project Project
---@param id string
---@return PrivacyReport
function privacy.make(project, id)
  private.mark(id)
  local projects = places.of(project, id)
  local descendants = mark_descendants(id, projects)
  local ids = tables.joined({ id }, descendants)
  local erased, problems, clones_used = traces.erase(projects, ids)
  local taught = tables.filter(projects, function(other)
    local is_concerned = other.main_root == project.main_root or clones_used[other.main_root]
    return is_concerned and fs.kind(other.root) == "directory"
  end)
  return {
    root = project.root,
    session = id,
    descendants = descendants,
    erased = erased,
    learned = learned.entries(taught, ids),
    candidates = learned.candidates(taught, ids),
    problems = problems,
  }
end

---Throws unless the session is private in its own right.
---@param id string
function privacy.check_undo(id)
  if not private.is_private(id) then
    failure.raise(
      "%s is not private; `watchkeep private --list` shows those that are",
      text.quote(id)
    )
  end
  local marked = tables.by_key(private.list(), "session")[id] or {}
  local noted = tables.by_key(descent.list(), "session")[id] or {}
  local parent = marked.parent or noted.parent
  if parent and private.is_private(parent) then
    failure.raise("it comes from the private session %s; undo that one", text.quote(parent))
  end
end

---Those that were made private in their own right stay so.
---@param id string
---@return string[] descendants that are no longer private either
function privacy.undo(id)
  privacy.check_undo(id)
  local inherited = tables.filter(private.list(), function(mark)
    return mark.parent ~= nil
  end)
  private.lift(id)
  return tables.filter_map(descent.below({ id }, inherited), function(child)
    private.lift(child.session)
    return child.session
  end)
end

return privacy
