-- Reads a project's memory and working context. Reading never writes.
local context = require("memory.context")
local document = require("memory.document")
local failure = require("base.failure")
local fs = require("base.fs")
local journals = require("memory.journal")
local merge = require("memory.merge")
local omp = require("migration.omp")
local raw_reply = require("memory.raw_reply")
local store = require("project.store")
local tables = require("base.tables")
local text = require("base.text")

---@alias MemoryState "none"|"healthy"|"damaged"|"raw"|"conflict"|"unreadable"

---@class Memory
---@field state MemoryState
---@field text string the rendering, not redacted; "" if there is none or it is unreadable
---@field origin "journal"|"file"|"edit"|"checkout" "file" while there is no journal
---@field path string of the file that the state is about
---@field damaged integer journal lines that were skipped
---@field kept integer entries that a file changed from outside lacks, and that stay
---@field paths CitedPaths
---@field problem? string why it is unreadable
---@field remedy? string

local memory = {
  read_context = context.read,
  MAX_BYTES = 16 * 1024 * 1024,
}

---@param project Project
---@return string
function memory.path(project)
  return project.memory_dir .. "/MEMORY.md"
end

---When MEMORY.md or CONTEXT.md was last written.
---@param project Project
---@return number epoch_ms 0 if there is neither
function memory.changed_at(project)
  return math.max(
    fs.modified_at(memory.path(project)) or 0,
    fs.modified_at(context.path(project)) or 0
  )
end

---@param project Project
---@return string[] paths where memory may be while there is no journal, in order
local function sources(project)
  local paths = { memory.path(project), project.root:gsub("/$", "") .. "/.pi/MEMORY.md" }
  return tables.extend(paths, omp.memory_paths(project))
end

---@param project Project
---@param path string
---@return string? content "" if there is no such file
---@return string? message
local function read_source(project, path)
  local content, message, code
  if fs.within(path, project.root) then
    content, message, code = store.read(project, path, memory.MAX_BYTES)
  else
    content, message, code = fs.read(path, memory.MAX_BYTES)
  end
  return (fs.is_absence(code) or code == "ENAMETOOLONG") and "" or content, message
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
---@param rendering string
local function take_file(found, rendering)
  local decoded = raw_reply.decode(rendering)
  found.state, found.text = decoded and "raw" or found.state, decoded or rendering
end

---@param project Project
---@param found Memory
local function read_without_journal(project, found)
  found.origin = "file"
  for _, path in ipairs(sources(project)) do
    local content, message = read_source(project, path)
    if not content then
      return give_up(found, path, message, "Make that file readable, or move it away.")
    end
    local rendering = document.normalise(content)
    if rendering ~= "" then
      found.path = path
      if document.has_conflict(rendering) then
        found.state = "conflict"
      else
        take_file(found, rendering)
      end
      return
    end
  end
end

---A MEMORY.md that cannot be read leaves the journal in charge. It stops the next write.
---@param project Project
---@param found Memory
---@param journal Journal
local function read_beside_journal(project, found, journal)
  local modified = fs.modified_at(found.path) or 0
  local rendering = document.normalise(read_source(project, found.path) or "")
  if rendering == "" or rendering == journal.text then
    return
  elseif document.has_conflict(rendering) then
    found.state = "conflict"
  elseif modified > journal.modified then
    take_file(found, rendering)
    found.text, found.origin, found.kept =
      merge.outside_change(project, found.path, found.text, journal)
  end
end

---@param project Project
---@param journal Journal
---@return Memory
function memory.resolve(project, journal)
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
  if journal.problem then
    local remedy = "Mend that file, or move it away: memory is then read from MEMORY.md, "
      .. "whose backups lie beside it."
    give_up(found, journal.path, journal.problem, remedy)
  elseif text.is_blank(journal.content) then
    read_without_journal(project, found)
  else
    read_beside_journal(project, found, journal)
  end
  if found.state == "healthy" and found.text == "" then
    found.state = "none"
  end
  return found
end

---Never throws. It takes some milliseconds, so a serving engine does it in a job.
---@param project Project
---@return Memory
function memory.read(project)
  return memory.resolve(project, journals.read(project))
end

---@param found Memory
function memory.must_be_readable(found)
  if found.state == "unreadable" then
    failure.raise("Memory is unreadable: %s. %s", found.problem, found.remedy)
  end
end

return memory
