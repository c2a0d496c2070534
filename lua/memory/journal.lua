-- memory.jsonl, the authority on what is remembered: one record a line, only ever added to.
local clock = require("base.clock")
local copies = require("memory.copies")
local document = require("memory.document")
local failure = require("base.failure")
local fs = require("base.fs")
local json = require("base.json")
local store = require("project.store")
local tables = require("base.tables")
local text = require("base.text")

---@class JournalRecord
---@field text string
---@field ts? string
---@field op? "replace"|"append"
---@field by? string what made the change, such as "pass" or "edit"
---@field session? string
---@field operations? Operations
---@field paths? CitedPaths
---@field number? integer of the change in the log; stored only in the record that a rotation leaves
---@field unrendered? boolean MEMORY.md was in conflict, and was left alone

---@class Journal
---@field path string the file that was read
---@field content string "" if there is none
---@field modified number
---@field text string the fold, normalised
---@field rendered string the fold as MEMORY.md last showed it
---@field paths CitedPaths
---@field damaged integer lines that were skipped
---@field problem? string why it cannot be used

local journal = {}

local ROTATE_OVER_BYTES = 512 * 1024
local MAX_BYTES = 128 * 1024 * 1024
local PRIVATE = { private = true }

---@param project Project
---@return string
function journal.path(project)
  return project.memory_dir .. "/memory.jsonl"
end

---@param content string
---@return JournalRecord[] records with trimmed text, none of it empty
---@return integer damaged
local function parse(content)
  local records, damaged = {}, 0
  for line in content:gsub("^\u{FEFF}", ""):gmatch("%S[^\n]*") do
    local record = json.decode(line)
    local op = type(record) == "table" and type(record.text) == "string" and record.op
    if op == "replace" or op == "append" then
      record.text = text.trim(record.text)
      for _, label in ipairs({ "ts", "by", "session" }) do
        record[label] = type(record[label]) == "string" and record[label] or nil
      end
      records[#records + 1] = record.text ~= "" and record or nil
    else
      damaged = damaged + 1
    end
  end
  return records, damaged
end

---@param records JournalRecord[]
---@param last integer
---@return string rendering
local function fold(records, last)
  local first, parts = last, {}
  while first > 1 and records[first].op == "append" do
    first = first - 1
  end
  for index = math.max(first, 1), last do
    parts[#parts + 1] = records[index].text
  end
  return document.normalise(table.concat(parts, "\n\n"))
end

---@param project Project
---@param path string
---@return Journal? journal nil if there is no such file
local function load(project, path)
  local modified = fs.modified_at(path) or 0
  local content, message, code = store.read(project, path, MAX_BYTES)
  if fs.is_absence(code) then
    return nil
  end
  local records, damaged = parse(content or "")
  local shown = #records
  while shown > 0 and records[shown].unrendered do
    shown = shown - 1
  end
  if content and #records == 0 and not text.is_blank(text.clean(content)) then
    message = path .. (damaged > 0 and " has no line that can be used" or " holds no memory")
  end
  local folded, paths = fold(records, #records), (records[#records] or {}).paths
  return {
    path = path,
    content = (#records > 0 or message) and content or "",
    modified = modified,
    text = folded,
    rendered = shown == #records and folded or fold(records, shown),
    paths = type(paths) == "table" and paths or {},
    damaged = damaged,
    problem = message,
  }
end

---dsh-project-context could die between moving the journal aside and starting the next.
---@param project Project
---@return Journal
function journal.read(project)
  local path = journal.path(project)
  local found = load(project, path)
  local rotated = not found and copies.list(project, copies.JOURNAL)[1]
  return found
    or rotated and load(project, rotated.path)
    or { path = path, content = "", modified = 0, text = "", rendered = "", paths = {}, damaged = 0 }
end

---@param record JournalRecord
---@return string line
local function encode(record)
  local stored = record.text ~= "" and record.text or document.TITLE .. "\n"
  local more = tables.merge(record, { paths = next(record.paths or {}) and record.paths or false })
  more.text, more.paths = nil, more.paths or nil
  local line = '{"ts":"%s","op":"replace","text":%s,%s\n'
  return line:format(clock.iso(), text.quote(stored), json.encode(more):sub(2))
end

---Adds `replace` records. The first ones go in atomically, since a torn first line would make
---memory unreadable.
---@param project Project
---@param current Journal as read under the lock
---@param records JournalRecord[]
---@param whole boolean all or nothing, the file's time included
---@return string content of the journal now
function journal.append(project, current, records, whole)
  local path = journal.path(project)
  local before = current.path == path and current.content or ""
  local added = (before:find("[^\n]", -1) and "\n" or "")
    .. table.concat(tables.map(records, encode))
  if whole or before == "" then
    failure.check(store.replace(project, path, before .. added, PRIVATE))
  else
    failure.check(store.append(project, path, added, PRIVATE))
  end
  return before .. added
end

---The states that some journals hold, oldest first. They are numbered from the newest record that
---has a number, so a state keeps its own when older journals are removed.
---@param contents string[] oldest first
---@return JournalRecord[] states each `text` is the whole rendering
---@return boolean has_number
local function states_in(contents)
  local states, previous, offset = {}, "", nil
  for _, content in ipairs(contents) do
    -- A rotation that was cut short leaves a copy whose lines the journal still has.
    local records =
      parse(text.starts_with(content, previous) and content:sub(#previous + 1) or content)
    previous = content
    for _, record in ipairs(records) do
      local before = #states > 0 and states[#states].text or ""
      record.text =
        document.normalise((record.op == "append" and before .. "\n" or "") .. record.text)
      states[#states + 1] = (record.text ~= before or not states[1] and record.number) and record
        or nil
      if math.type(record.number) == "integer" then
        offset = math.max(0, record.number - #states)
      end
    end
  end
  for index, state in ipairs(states) do
    state.number = index + (offset or 0)
  end
  return states, offset ~= nil
end

---Every state that the journal and its rotated copies hold, oldest first, each with its number.
---@param project Project
---@return JournalRecord[] states each `text` is the whole rendering
function journal.history(project)
  local paths = { journal.path(project) }
  for _, copy in ipairs(copies.list(project, copies.JOURNAL)) do
    table.insert(paths, 1, copy.path)
  end
  return (
    states_in(tables.map(paths, function(path)
      return store.read(project, path, MAX_BYTES) or ""
    end))
  )
end

---@param project Project
---@param content string of the journal
---@param last JournalRecord
function journal.rotate_if_due(project, content, last)
  if #content <= ROTATE_OVER_BYTES then
    return
  end
  local states, has_number = states_in({ content })
  states = has_number and states or journal.history(project)
  copies.keep(project, copies.JOURNAL, content)
  local number = states[1] and states[#states].number
  local record = encode({ text = last.text, paths = last.paths, by = "rotation", number = number })
  failure.check(store.replace(project, journal.path(project), record, PRIVATE))
end

return journal
