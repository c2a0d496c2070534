-- Writes that are in the journal but never reached MEMORY.md, which must not be taken for a person
-- who has put an earlier text back.
local errors = require("project.errors")
local journals = require("memory.journal")
local memory_file = require("memory.file")
local store = require("place.store")
local uv = require("luv")

local unfinished = {}

unfinished.WARNING = "the change is in the journal, but MEMORY.md is behind it"

local MAX_LOG_BYTES = 2 * 1024 * 1024

---Ask before taking the lock, and before reading MEMORY.md.
---@param project Project
---@return boolean
function unfinished.is_locked(project)
  return uv.fs_lstat(memory_file.path(project) .. ".lock") ~= nil
end

---Ask before reading MEMORY.md, in case a writer finishes in between.
---@param project Project
---@param journal Journal
---@return integer index of the last record that MEMORY.md has shown; 0 if none
---@return table<string, true> staged the ids that the later records have
function unfinished.last_shown(project, journal)
  local staged = {}
  for index = #journal.records, 1, -1 do
    local record = journal.records[index]
    if memory_file.is_staged(project, record.staged) then
      staged[record.staged] = true
    elseif not record.unrendered then
      return index, staged
    end
  end
  return 0, staged
end

---@param project Project
---@param record JournalRecord
---@return boolean
local function failure_was_logged(project, record)
  local log = store.read(project, errors.path(project), MAX_LOG_BYTES) or ""
  for time, detail in log:gmatch("%f[^\n\0](%S+) %[memory%] ([^\n]*)") do
    if time >= (record.ts or "") and detail:find(unfinished.WARNING, 1, true) then
      return true
    end
  end
  return false
end

---Earlier releases staged nothing, so their unfinished write shows only as a file that is one change
---behind. Watchkeep 1.0 then left its lock or logged the failure. Of dsh-project-context too little
---is certain, so the reading that loses no entry is taken.
---@param project Project
---@param journal Journal
---@param index integer of a record that seems to have been shown
---@param shown string the rendering that MEMORY.md holds
---@param was_locked boolean
---@return boolean
function unfinished.by_earlier_release(project, journal, index, shown, was_locked)
  local record = journal.records[index]
  if not record or record.seal or shown ~= journals.text_before(project, journal, index) then
    return false
  elseif not record.by then
    return shown ~= ""
  end
  return was_locked or failure_was_logged(project, record)
end

return unfinished
