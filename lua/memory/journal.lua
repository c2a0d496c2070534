-- memory.jsonl, the record of what is remembered: one record a line, only ever added to.
local clock = require("base.clock")
local copies = require("memory.copies")
local document = require("memory.document")
local failure = require("base.failure")
local fs = require("base.fs")
local json = require("base.json")
local plain_text = require("place.plain_text")
local seal = require("memory.seal")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")

---@class JournalRecord
---@field text string
---@field ts? string
---@field op? "replace"|"append"
---@field by? string what made the change, such as "pass" or "edit"
---@field session? string
---@field operations? Patch
---@field paths? CitedPaths
---@field number? integer of the change in the log; stored only in the record that a rotation leaves
---@field unrendered? boolean MEMORY.md was in conflict, and was left alone
---@field staged? string the id of the file that was to become MEMORY.md
---@field hidden? { id: string, text: string }[] see `ListChange`
---@field shown? { id: string, text: string }[]
---@field project? string in the personal store, the main checkout that the change was made from
---@field seal? Seal absent from the records of earlier releases

---@class Journal
---@field path string the file that was read
---@field content string? "" if there is none; nil if it cannot be read
---@field records JournalRecord[]
---@field text string the fold, normalised
---@field paths CitedPaths
---@field damaged integer lines that were skipped
---@field problem? string why it cannot be used

local journal = {}

journal.MAX_BYTES = 128 * 1024 * 1024

local PRIVATE = { private = true }
local FIELD_TYPES = {
  ts = "string",
  by = "string",
  session = "string",
  staged = "string",
  paths = "table",
  seal = "table",
  hidden = "table",
  shown = "table",
  project = "string",
}

---@param project Project
---@return string
function journal.path(project)
  return project.memory_dir .. "/memory.jsonl"
end

---@param line string
---@return JournalRecord? record nil if the line is damaged
local function decode(line)
  local record = utf8.len(line) and json.decode(line)
  if type(record) ~= "table" or type(record.text) ~= "string" then
    return nil
  elseif record.op ~= "replace" and record.op ~= "append" then
    return nil
  end
  for field, kind in pairs(FIELD_TYPES) do
    if type(record[field]) ~= kind then
      record[field] = nil
    end
  end
  record.text = text.trim(record.text)
  return record
end

---@param content string
---@return JournalRecord[] records with trimmed text, none of it empty
---@return integer damaged
function journal.parse(content)
  local records, damaged = {}, 0
  for _, line in ipairs(text.lines(text.without_mark(content))) do
    local record = decode(line)
    if record and record.text ~= "" then
      table.insert(records, record)
    elseif not record and not text.is_blank(line) then
      damaged = damaged + 1
    end
  end
  return records, damaged
end

---The memory as it was after a record.
---@param records JournalRecord[]
---@param last integer
---@return string rendering
function journal.fold(records, last)
  local first, parts = last, {}
  while first > 1 and records[first].op == "append" do
    first = first - 1
  end
  for index = math.max(first, 1), last do
    table.insert(parts, records[index].text)
  end
  return document.normalise(table.concat(parts, "\n\n"))
end

---@param project Project
---@param path string
---@return Journal? journal nil if there is no such file
local function load(project, path)
  local content, problem, code = store.read(project, path, journal.MAX_BYTES)
  if fs.is_absence(code) then
    return nil
  end
  local records, damaged = journal.parse(content or "")
  if content and #records == 0 then
    if text.is_blank(text.clean(content)) then
      content = ""
    elseif plain_text.encoding_problem(content) then
      problem = path .. " is not UTF-8 text"
    else
      problem = path .. (damaged > 0 and " has no line that can be used" or " holds no memory")
    end
  end
  return {
    path = path,
    content = content,
    records = records,
    text = journal.fold(records, #records),
    paths = (records[#records] or {}).paths or {},
    damaged = damaged,
    problem = problem,
  }
end

---@param project Project
---@return Journal?
local function last_rotated(project)
  local rotated = copies.list(project, copies.JOURNAL)[1]
  return rotated and load(project, rotated.path)
end

---dsh-project-context could die between moving the journal aside and starting the next.
---@param project Project
---@return Journal
function journal.read(project)
  local path = journal.path(project)
  return load(project, path)
    or last_rotated(project)
    or { path = path, content = "", records = {}, text = "", paths = {}, damaged = 0 }
end

---The memory as it was before a record's change. A rotation only repeats the last change.
---@param project Project
---@param current Journal
---@param index integer
---@return string rendering
function journal.text_before(project, current, index)
  local rotated = index == 1 and last_rotated(project)
  if rotated and rotated.text == journal.fold(current.records, 1) then
    return journal.fold(rotated.records, #rotated.records - 1)
  end
  return journal.fold(current.records, index - 1)
end

---@param project Project
---@param record JournalRecord
---@return string line
local function encode(project, record)
  local stored, more = document.or_title(record.text), tables.merge(record)
  more.seal = seal.make(project, tables.merge(record, { op = "replace", text = text.trim(stored) }))
  more.text = nil
  if not next(more.paths or {}) then
    more.paths = nil
  end
  local line = '{"ts":"%s","op":"replace","text":%s,%s\n'
  return line:format(clock.iso(), text.quote(stored), json.encode(more):sub(2))
end

---Adds `replace` records. The first ones go in atomically, since a torn first line would make
---memory unreadable.
---@param project Project
---@param current Journal as read under the lock
---@param records JournalRecord[]
---@return string content of the journal now
function journal.append(project, current, records)
  local path, before = journal.path(project), ""
  if current.path == path then
    before = failure.check(current.content, current.problem)
  end
  local lines = tables.filter_map(records, function(record)
    return encode(project, record)
  end)
  local added = (before:find("[^\n]", -1) and "\n" or "") .. table.concat(lines)
  local write = before == "" and store.replace or store.append
  failure.check(write(project, path, added, PRIVATE))
  return before .. added
end

---Keeps the journal as a dated copy, and starts the next with one record.
---@param project Project
---@param content string of the journal
---@param first JournalRecord
function journal.rotate(project, content, first)
  copies.keep(project, copies.JOURNAL, content)
  failure.check(store.replace(project, journal.path(project), encode(project, first), PRIVATE))
end

return journal
