-- The one way that a store is written. Under the lock: back up MEMORY.md, stage its next text, add
-- to the journal, replace MEMORY.md, rotate the journal. Once the journal has the change, it is made.
-- All of this blocks, so a serving engine does it in a job.
local citations = require("memory.citations")
local copies = require("memory.copies")
local document = require("memory.document")
local errors = require("project.errors")
local failure = require("base.failure")
local history = require("memory.history")
local journals = require("memory.journal")
local memory = require("memory")
local memory_file = require("memory.file")
local patch = require("memory.patch")
local store = require("place.store")
local stores = require("memory.stores")
local text = require("base.text")
local unfinished = require("memory.unfinished")

---@class Author
---@field by "pass"|"tool"|"review"|"add"|"forget"|"restore"|"share"|"worktree"
---@field session? string
---@field accepted? boolean a person has seen it, so it may bring back what was forgotten
---@field undoes_own? boolean so may an agent that has itself just removed the entry

---@class Written: Applied
---@field changed boolean
---@field warning? string why MEMORY.md does not show the change yet

---Entries that a change puts out of force or back in, while their files stay as they are. The local
---store's journal has them, so that the log does.
---@class ListChange
---@field hidden { id: string, text: string }[]
---@field shown { id: string, text: string }[]

local writer = {}

local ROTATE_OVER_BYTES = 512 * 1024
local OUTSIDE_CHANGES = {
  edit = "MEMORY.md was edited by hand; the edit is now in the journal",
  checkout = "MEMORY.md was changed by git; it was merged by entry and is now in the journal",
}

---@param project MemoryStore
---@param content string of the journal
---@param last JournalRecord
local function rotate(project, content, last)
  local number = history.last_number(project, content)
  local first = { text = last.text, paths = last.paths, by = "rotation", number = number }
  journals.rotate(project, content, first)
end

---@param project MemoryStore
---@param content string of the journal
---@param last JournalRecord
local function rotate_if_large(project, content, last)
  if #content > ROTATE_OVER_BYTES then
    local rotated, refusal = failure.try(rotate, project, content, last)
    if not rotated then
      errors.record(
        project.owner,
        "memory",
        "the journal could not be rotated: " .. refusal.message
      )
    end
  end
end

---Editors do not take the lock. What one has saved meanwhile stays, and is merged when it is read.
---@param project MemoryStore
---@param staged string
---@param backed_up string
local function publish(project, staged, backed_up)
  if failure.check(memory_file.read(project)) ~= backed_up then
    failure.raise("it was saved during this write; the next one merges the two")
  end
  memory_file.publish(project, staged)
  memory_file.clear_staged(project, {})
end

---@param project MemoryStore
---@param journal Journal
---@param on_disk string
---@param records JournalRecord[]
---@return string? warning
local function store_and_render(project, journal, on_disk, records)
  local last, file = records[#records], document.normalise(on_disk)
  if on_disk ~= "" then
    copies.keep(project, copies.BACKUP, on_disk)
  end
  memory_file.clear_staged(project, select(2, unfinished.last_shown(project, journal)))
  local staged = memory_file.stage(project, last.text, on_disk)
  for _, record in ipairs(records) do
    if record.by ~= "file" and record.text ~= file then
      record.staged = staged
    end
  end
  local content = journals.append(project, journal, records)

  local published, problem = failure.try(publish, project, staged, on_disk)
  if not published then
    local warning = unfinished.WARNING .. ": " .. problem.message
    errors.record(project.owner, "memory", warning)
    return warning
  end
  rotate_if_large(project, content, last)
  return nil
end

---Whether the journal must first take the memory as it was found.
---@param project MemoryStore
---@param journal Journal
---@param found Memory
---@param on_disk string
---@param changed boolean a change is to follow
---@return boolean
local function must_record_found(project, journal, found, on_disk, changed)
  if OUTSIDE_CHANGES[found.origin] or found.state == "raw" then
    return true
  elseif changed then
    local is_new_journal = #journal.records == 0 or journal.path ~= journals.path(project)
    return found.foreign_journal or (is_new_journal and found.text ~= "")
  end
  -- Recording it again brings back a MEMORY.md that is missing, or that a crash left behind.
  local is_in_charge = found.origin == "journal" and found.state ~= "conflict"
  return is_in_charge and document.normalise(on_disk) ~= found.text
end

---@param project MemoryStore
---@param author Author
---@param change fun(before: string): Applied
---@param listed ListChange?
---@return Written
local function commit(project, author, change, listed)
  stores.prepare(project)
  local was_locked = unfinished.is_locked(project)
  local _ <close> = failure.check(store.lock(project, memory.path(project)))
  -- Read first, so that an edit saved at any later moment shows as a difference.
  local on_disk, refusal = memory_file.read(project)
  local journal = journals.read(project)
  local found = memory.resolve(project, journal, was_locked)
  memory.must_be_readable(found)
  on_disk = failure.check(on_disk, refusal)
  if found.damaged > 0 then
    local skipped = text.count(found.damaged, "damaged line")
    errors.record(project.owner, "memory", ("skipped %s of %s"):format(skipped, journal.path))
  end
  local written = change(found.text) --[[@as Written]]
  written.changed = written.text ~= found.text
  if #written.text > memory_file.MAX_BYTES then
    failure.raise(
      "Memory would be over %d bytes; forget some entries first.",
      memory_file.MAX_BYTES
    )
  end

  local records = {} ---@type JournalRecord[]
  if must_record_found(project, journal, found, on_disk, written.changed) then
    records[1] = { text = found.text, by = found.origin }
  end
  if written.changed or listed then
    ---@type JournalRecord
    local record = { text = written.text, by = author.by, session = author.session }
    record.project = project.scope == "personal" and project.main_root or nil
    if listed then
      record.hidden, record.shown = listed.hidden, listed.shown
    end
    if patch.count(written.done) > 0 then
      record.operations = written.done
    end
    table.insert(records, record)
  end
  local last = records[#records]
  if not last then
    return written
  end
  if project.scope ~= "personal" then
    last.paths = citations.record(project, document.entries(last.text), found.paths)
  end
  if found.state == "conflict" then
    last.unrendered = true
    journals.append(project, journal, records)
    written.warning = "MEMORY.md has conflict markers, and will show this once they are resolved"
  else
    written.warning = store_and_render(project, journal, on_disk, records)
  end
  if OUTSIDE_CHANGES[found.origin] then
    errors.record(project.owner, "memory", OUTSIDE_CHANGES[found.origin])
  end
  return written
end

---Applies operations to the memory as it is once the lock is held.
---@param project MemoryStore
---@param author Author
---@param wanted Patch already redacted
---@param listed? ListChange
---@return Written
function writer.apply(project, author, wanted, listed)
  return commit(project, author, function(before)
    return patch.apply(before, wanted)
  end, listed)
end

---@param project MemoryStore
---@param author Author
---@param replacement string a rendering
---@return Written
function writer.replace(project, author, replacement)
  return commit(project, author, function()
    return { text = replacement, done = patch.of(), skipped = 0 }
  end)
end

---Records what was changed from outside, if there is a memory at all.
---@param project MemoryStore
function writer.adopt(project)
  if memory.read(project).state ~= "none" then
    writer.apply(project, { by = "pass" }, patch.of())
  end
end

---Gives the journal what MEMORY.md holds, and leaves that file alone. Nothing is recorded while the
---journal has more than the file, since those entries would then count as taken out by hand.
---@param project MemoryStore
function writer.record(project)
  local was_locked = unfinished.is_locked(project)
  local _ <close> = failure.check(store.lock(project, memory.path(project)))
  local file = document.normalise(memory_file.read(project) or "")
  local journal = journals.read(project)
  local found = memory.resolve(project, journal, was_locked)
  local is_new = (found.origin == "file" or found.origin == "checkout")
    and not found.problem
    and found.state ~= "conflict"
  if is_new and found.text == file and file ~= "" then
    local paths = citations.record(project, document.entries(file), found.paths)
    local last = { text = file, by = found.origin, paths = paths }
    rotate_if_large(project, journals.append(project, journal, { last }), last)
  end
end

return writer
