-- The numbered changes that the journal and its rotated copies hold. A change keeps only its own
-- record, since the whole memory after each of many `append` records would take quadratic space.
local copies = require("memory.copies")
local document = require("memory.document")
local journals = require("memory.journal")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")

---@class MemoryChange
---@field record JournalRecord
---@field added Entry[]
---@field removed Entry[]

local history = {}

local MAX_NUMBER = 1 << 48

---@param contents string[] oldest first
---@return JournalRecord[]
local function records_in(contents)
  local records, previous = {}, ""
  for _, content in ipairs(contents) do
    -- A rotation that was cut short leaves a copy whose lines the journal still has.
    local start = text.starts_with(content, previous) and #previous + 1 or 1
    tables.extend(records, (journals.parse(content:sub(start))))
    previous = content
  end
  return records
end

---The records that changed the memory. They are numbered from the newest one that has a number, so
---a change keeps its own when older journals are removed.
---@param contents string[] oldest first
---@return JournalRecord[] changes
---@return boolean has_number
local function changes_in(contents)
  local changes, offset = {}, nil
  local before = "" ---@type string? the memory so far; nil after an `append`, until it is needed
  for _, record in ipairs(records_in(contents)) do
    if record.op == "append" and before ~= "" then
      table.insert(changes, record)
      before = nil
    else
      local after = document.normalise(record.text)
      local differs = after ~= (before or journals.fold(changes, #changes))
      if differs or record.hidden or record.shown or (record.number and not changes[1]) then
        record.op = "replace"
        table.insert(changes, record)
      end
      before = after
    end
    if math.type(record.number) == "integer" and record.number < MAX_NUMBER then
      offset = math.max(0, math.max(0, record.number) - #changes)
    end
  end
  for index, change in ipairs(changes) do
    change.number = index + (offset or 0)
  end
  return changes, offset ~= nil
end

---@param project Project
---@return JournalRecord[] changes oldest first, each with its number
function history.read(project)
  local contents = { store.read(project, journals.path(project), journals.MAX_BYTES) or "" }
  for _, copy in ipairs(copies.list(project, copies.JOURNAL)) do
    table.insert(contents, 1, store.read(project, copy.path, journals.MAX_BYTES) or "")
  end
  return (changes_in(contents))
end

---@param project Project
---@param content string of the journal
---@return integer? number
function history.last_number(project, content)
  local changes, has_number = changes_in({ content })
  if not has_number then
    changes = history.read(project)
  end
  return changes[1] and changes[#changes].number
end

---@param entries Entry[]
---@param listed any[]? as a record has them, so of any shape
---@return Entry[]
local function with_listed(entries, listed)
  local sound = tables.filter(listed or {}, function(entry)
    return type(entry) == "table" and type(entry.id) == "string" and type(entry.text) == "string"
  end)
  return tables.joined(entries, document.without(sound, entries))
end

---What each change from `first` on did to the entries.
---@param changes JournalRecord[]
---@param first integer
---@return MemoryChange[] oldest first
function history.differences(changes, first)
  local found, uses = {}, {}
  local entries = document.outline(journals.fold(changes, first - 1), uses).entries
  for index = first, #changes do
    local record, removed = changes[index], {}
    local added ---@type Entry[]
    if record.op == "append" then
      added = document.outline(document.titled(record.text), uses).entries
      tables.extend(entries, added)
    else
      uses = {}
      local now = document.outline(document.normalise(record.text), uses).entries
      added, removed = document.without(now, entries), document.without(entries, now)
      entries = now
    end
    added, removed = with_listed(added, record.shown), with_listed(removed, record.hidden)
    table.insert(found, { record = record, added = added, removed = removed })
  end
  return found
end

return history
