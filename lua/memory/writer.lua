-- The one way that memory is written. Under the lock: back up MEMORY.md, add to the journal,
-- rotate it, replace MEMORY.md. Once the journal has the change, the change is made.
-- All of this blocks, so a serving engine does it in a job.
local citations = require("memory.citations")
local copies = require("memory.copies")
local document = require("memory.document")
local errors = require("project.errors")
local failure = require("base.failure")
local fs = require("base.fs")
local journals = require("memory.journal")
local memory = require("memory")
local operations = require("memory.operations")
local store = require("project.store")
local text = require("base.text")

---@class Author
---@field by "pass"|"review"|"add"|"forget"|"restore"
---@field session? string

---@class Written: Applied
---@field changed boolean
---@field warning? string why MEMORY.md does not show the change yet

local writer = {}

local OUTSIDE_CHANGES = {
  edit = "MEMORY.md was edited by hand; the edit is now in the journal",
  checkout = "MEMORY.md was changed by git; it was merged by entry and is now in the journal",
}

---@param project Project
---@return string content "" if there is none
local function read_rendering(project)
  local content, message, code = store.read(project, memory.path(project), memory.MAX_BYTES)
  if not content and not fs.is_absence(code) then
    failure.raise("MEMORY.md cannot be backed up, so nothing was written: %s", message)
  end
  return content or ""
end

---@param project Project
---@param content string
local function back_up(project, content)
  if content ~= "" then
    copies.keep(project, copies.BACKUP, content)
  end
end

---@param project Project
---@param content string of the journal
---@param last JournalRecord
---@param backed_up string
local function render(project, content, last, backed_up)
  local rotated, problem = failure.try(journals.rotate_if_due, project, content, last)
  if not rotated then
    errors.record(project, "memory", "the journal could not be rotated: " .. problem.message)
  end
  local now = read_rendering(project)
  if now ~= backed_up then -- editors do not take the lock
    back_up(project, now)
    errors.record(project, "memory", "MEMORY.md was saved during a write; see its newest backup")
  end
  local rendering = last.text ~= "" and last.text or document.TITLE .. "\n"
  failure.check(store.replace(project, memory.path(project), rendering))
end

---@param project Project
---@param journal Journal
---@param found Memory
---@param records JournalRecord[]
---@return string? warning
local function store_records(project, journal, found, records)
  local in_conflict, last = found.state == "conflict", records[#records]
  last.paths = citations.record(project, document.entries(last.text), found.paths)
  last.unrendered = in_conflict or nil
  local on_disk = in_conflict and "" or read_rendering(project)
  back_up(project, on_disk)
  -- A failed append would still make the journal newer than an edit that it does not hold yet.
  local content = journals.append(project, journal, records, found.origin ~= "journal")
  if OUTSIDE_CHANGES[found.origin] then
    errors.record(project, "memory", OUTSIDE_CHANGES[found.origin])
  end
  if in_conflict then
    return "MEMORY.md has conflict markers, and will show this once they are resolved"
  end
  local rendered, problem = failure.try(render, project, content, last, on_disk)
  if rendered then
    return nil
  end
  local warning = "the change is in the journal, but MEMORY.md is behind it: " .. problem.message
  errors.record(project, "memory", warning)
  return warning
end

---Brings back a MEMORY.md that is missing, or that a crash left behind the journal.
---@param project Project
---@param found Memory
local function catch_up(project, found)
  if found.origin == "journal" and found.state ~= "conflict" then
    local on_disk = read_rendering(project)
    if document.normalise(on_disk) ~= found.text then
      back_up(project, on_disk)
      render(project, "", { text = found.text }, on_disk)
    end
  end
end

---@param project Project
---@param author Author
---@param change fun(rendering: string): Applied
---@return Written
local function commit(project, author, change)
  local _ <close> = failure.check(store.lock(project, memory.path(project)))
  local journal = journals.read(project)
  local found = memory.resolve(project, journal)
  memory.must_be_readable(found)
  if found.damaged > 0 then
    local skipped = text.count(found.damaged, "damaged line")
    errors.record(project, "memory", ("skipped %s of %s"):format(skipped, journal.path))
  end
  local written = change(found.text) --[[@as Written]]
  written.changed = written.text ~= found.text
  if #written.text > memory.MAX_BYTES then
    failure.raise("Memory would be over %d bytes; forget some entries first.", memory.MAX_BYTES)
  end

  local records = {} ---@type JournalRecord[]
  local is_new_journal = journal.content == "" or journal.path ~= journals.path(project)
  local must_adopt = OUTSIDE_CHANGES[found.origin] or found.state == "raw"
  if must_adopt or (written.changed and is_new_journal and found.text ~= "") then
    records[1] = { text = found.text, by = found.origin }
  end
  if written.changed then
    local done = operations.count(written.done) > 0 and written.done or nil
    records[#records + 1] =
      { text = written.text, by = author.by, session = author.session, operations = done }
  end
  if #records > 0 then
    written.warning = store_records(project, journal, found, records)
  else
    catch_up(project, found)
  end
  return written
end

---Applies operations to the memory as it is once the lock is held.
---@param project Project
---@param author Author
---@param wanted Operations already redacted
---@return Written
function writer.apply(project, author, wanted)
  return commit(project, author, function(rendering)
    return operations.apply(rendering, wanted)
  end)
end

---@param project Project
---@param author Author
---@param rendering string
---@return Written
function writer.replace(project, author, rendering)
  return commit(project, author, function()
    return { text = rendering, done = operations.of(), skipped = 0 }
  end)
end

---Records what was changed from outside, if there is a memory at all.
---@param project Project
function writer.adopt(project)
  if memory.read(project).state ~= "none" then
    writer.apply(project, { by = "pass" }, operations.of())
  end
end

return writer
