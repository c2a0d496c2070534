-- Reads one store of memory; `memory.scopes` gives them all. Reading never writes.
local conflict = require("memory.conflict")
local document = require("memory.document")
local earlier = require("place.earlier")
local failure = require("base.failure")
local journals = require("memory.journal")
local memory_file = require("memory.file")
local plain_text = require("place.plain_text")
local provenance = require("memory.provenance")
local tables = require("base.tables")
local text = require("base.text")
local unfinished = require("memory.unfinished")

---@alias MemoryState "none"|"healthy"|"damaged"|"raw"|"conflict"|"unreadable"

---@class Memory
---@field state MemoryState
---@field text string the rendering, not redacted; "" if there is none or it is unreadable
---@field origin "journal"|"file"|"edit"|"checkout" "file" while no journal is in charge
---@field path string of the file that the state is about
---@field damaged integer journal lines that were skipped
---@field kept integer entries that a file changed from outside lacks, and that stay
---@field paths CitedPaths
---@field foreign_journal? boolean the journal says otherwise, but may not have been written here
---@field problem? string why it is unreadable, or just cannot be written
---@field remedy? string

local memory = { path = memory_file.path }

---@param project MemoryStore
---@return string[] paths where memory may be while there is no journal, in order
local function sources(project)
  if project.scope ~= "team" then
    return { memory.path(project) }
  end
  local paths = { memory.path(project), earlier.pi(project) .. "/MEMORY.md" }
  return tables.extend(paths, earlier.omp_memories(project))
end

---@param found Memory
---@param path string
---@param problem string?
---@param remedy string
local function give_up(found, path, problem, remedy)
  found.state, found.text, found.path = "unreadable", "", path
  found.problem, found.remedy = problem, remedy
end

---@param found Memory
---@param source string a rendering
local function take_file(found, source)
  local decoded = require("memory.raw_reply").decode(source)
  found.text = decoded or source
  if decoded then
    found.state = "raw"
  end
end

---@param project MemoryStore
---@param found Memory
local function read_without_journal(project, found)
  found.origin, found.text, found.paths = "file", "", {}
  for _, path in ipairs(sources(project)) do
    local content, message, code = plain_text.read(project, path, memory_file.MAX_BYTES)
    if not content then
      return give_up(found, path, message, plain_text.remedy(code))
    end
    local source = document.normalise(content)
    if source ~= "" then
      found.path = path
      if conflict.is_in(project, path, source) then
        found.state = "conflict"
      else
        take_file(found, source)
      end
      return
    end
  end
end

---@param project MemoryStore
---@param found Memory
---@param journal Journal
---@param was_locked boolean
local function read_beside_journal(project, found, journal, was_locked)
  local last_shown = unfinished.last_shown(project, journal)
  local content, message, code = memory_file.read(project)
  local file = document.normalise(content or "")
  if code == plain_text.NOT_UTF8 then
    return give_up(found, found.path, message, plain_text.remedy(code))
  elseif content and file == journal.text then
    return
  end

  local source = provenance.of(project, journal)
  if source == "git" or source == "elsewhere" then
    read_without_journal(project, found)
    found.foreign_journal = true
    if source == "elsewhere" and file ~= "" and found.state ~= "conflict" then
      found.origin = "edit"
    end
    return
  elseif not content then
    found.problem, found.remedy = message, plain_text.remedy(code)
    return
  elseif conflict.is_in(project, found.path, file) then
    found.state = "conflict"
    return
  end

  local shown = journals.fold(journal.records, last_shown)
  local is_behind = text.is_blank(text.clean(content))
    or (last_shown < #journal.records and file == shown)
    or unfinished.by_earlier_release(project, journal, last_shown, file, was_locked)
  if not is_behind then
    take_file(found, file)
    found.text, found.origin, found.kept = require("memory.merge").outside_change(
      project,
      found.text,
      shown,
      journal.text,
      source == "own"
    )
  end
end

---@param project MemoryStore
---@param journal Journal
---@param was_locked boolean someone else held the lock of MEMORY.md, or had left it behind
---@return Memory
function memory.resolve(project, journal, was_locked)
  ---@type Memory
  local found = {
    state = journal.damaged > 0 and "damaged" or "healthy",
    text = journal.text,
    origin = "journal",
    path = memory.path(project),
    damaged = journal.damaged,
    kept = 0,
    paths = journal.paths,
  }
  if journal.problem and provenance.of(project, journal) == "git" then
    read_without_journal(project, found)
    found.foreign_journal = true
    if not (journal.content or found.problem) then
      found.problem, found.remedy = journal.problem, "Remove that file, which came through git."
    end
  elseif journal.problem then
    local remedy = "Mend that file, or move it away: memory is then read from MEMORY.md, "
      .. "whose backups lie beside it."
    give_up(found, journal.path, journal.problem, remedy)
  elseif #journal.records == 0 then
    read_without_journal(project, found)
  else
    read_beside_journal(project, found, journal, was_locked)
  end
  if found.state == "healthy" and found.text == "" then
    found.state = "none"
  end
  return found
end

---Never throws. It takes some milliseconds, so a serving engine does it in a job.
---@param project MemoryStore
---@return Memory
function memory.read(project)
  local journal = journals.read(project)
  return memory.resolve(project, journal, unfinished.is_locked(project))
end

---Also fails if agents still get the memory, but a file that a write needs cannot be read.
---@param found Memory
function memory.must_be_readable(found)
  if found.problem then
    failure.raise("Memory is unreadable: %s. %s", found.problem, found.remedy)
  end
end

return memory
