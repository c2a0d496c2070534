-- The decision log, in the project's state folder. Each decision has a file of its own, so that a
-- frequent or a wordy one cannot push the others out.
local async = require("base.async")
local builtin = require("script.builtin")
local clock = require("base.clock")
local failure = require("base.failure")
local faults = require("script.faults")
local filepath = require("base.filepath")
local fs = require("base.fs")
local json = require("base.json")
local layers = require("script.layers")
local log = require("base.log")
local marshal = require("core.marshal")
local private = require("place.private")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")
local worker = require("script.worker")

---@class LoggedDecision
---@field time string ISO
---@field tick integer orders those of one millisecond
---@field name string
---@field layer Layer
---@field file string
---@field reason? string
---@field facts? table its `settings` holds only those that differ from the defaults
---@field answer? table
---@field faults? string[]
---@field withheld? string why the facts and the answer were left out

local decisions = {}

local MAX_FILE_BYTES, MAX_ENTRY_BYTES = 512 * 1024, 256 * 1024
local MAX_REASON_CHARS = 1000 -- of an entry that is too large to keep
local OPTIONS = { private = true, unsynced = true }

---@param project Project
---@param name string
---@return string current
---@return string previous
local function paths_of(project, name)
  local stem = project.state_dir .. "/decisions/" .. name:gsub("/", ".")
  return stem .. ".jsonl", stem .. ".1.jsonl"
end

---Its entries quote conversations, and do not say whose.
---@param project Project
---@return boolean found
function decisions.erase(project)
  local folder = project.state_dir .. "/decisions"
  return fs.kind(folder) ~= nil and failure.check(fs.remove(folder))
end

---@param value any
---@param change fun(string: string): string
---@return any copy
local function map_strings(value, change)
  if type(value) ~= "table" then
    return type(value) == "string" and change(value) or value
  end
  local copy = {}
  for key, member in pairs(value) do
    copy[map_strings(key, change)] = map_strings(member, change)
  end
  return copy
end

---Redacts each string in plain data. Most holds no secret, which one pass over all of it shows.
---@param project Project
---@param value table
---@return table redacted
---@return string? reason why the team's patterns could not be applied
function decisions.redacted(project, value)
  local seen, strings = {}, {}
  map_strings(value, function(found)
    if not seen[found] then
      seen[found] = true
      table.insert(strings, found)
    end
    return found
  end)
  local whole = table.concat(strings, "\n")
  local redacted, reason = redact.attempt(project, whole)
  if redacted == whole or reason then
    return value, reason
  end
  local clean = {}
  for _, found in ipairs(strings) do
    local problem
    clean[found], problem = redact.attempt(project, found)
    reason = reason or problem
  end
  return map_strings(value, function(found)
    return clean[found]
  end), reason
end

---@param settings Settings
---@return table
local function beyond_defaults(settings)
  local declarations, changed = builtin.load("settings"), {}
  for name, value in pairs(settings) do
    if value ~= (declarations[name] or {}).default then
      changed[name] = value
    end
  end
  return changed
end

---@param project Project
---@param entry LoggedDecision
---@param settings Settings
---@param content string the facts, the answer and the faults, encoded
local function write(project, entry, settings, content)
  local told, is_kept = marshal.decode(content), #content <= MAX_ENTRY_BYTES
  told.facts.settings = beyond_defaults(settings)
  local withheld
  told, withheld = decisions.redacted(project, is_kept and told or { told.answer.reason })
  if withheld then
    entry.withheld = withheld
  elseif not is_kept then
    entry.withheld, entry.reason = "too large to keep", text.ellipsize(told[1], MAX_REASON_CHARS)
  else
    json.object(told.facts.settings)
    entry = tables.merge(entry, told, { reason = told.answer.reason })
  end
  local path, previous = paths_of(project, entry.name)
  local stat = uv.fs_stat(path)
  if not stat then
    assert(fs.make_folder(filepath.parent(path), OPTIONS))
  elseif stat.size > MAX_FILE_BYTES then
    fs.rename(path, previous)
  end
  -- The newline goes first, so that an entry torn by a crash does not spoil the next.
  assert(fs.append(path, "\n" .. json.encode(entry), OPTIONS))
end

---@param ... any as for `write`
local function write_or_warn(...)
  local ok, problem = pcall(write, ...)
  if not ok then
    log.rarely("decision log", 600000, "cannot write the decision log: %s", problem)
  end
end

---@type table<Future, true> the writes that are still to be made
local unwritten = {}
local deferring = false

---A write may need the worker for the team's patterns. Taking the project's turn keeps the entries
---in order, and keeps decisions from coming faster than they are written.
---@param project Project
---@param entry LoggedDecision
---@param settings Settings
---@param content string
local function write_later(project, entry, settings, content)
  local written = async.future()
  unwritten[written] = true
  async.after(0, function()
    async.spawn(function()
      worker.in_turn(project.root, write_or_warn, project, entry, settings, content)
      unwritten[written] = nil
      written:settle(true)
    end)
  end)
end

---Waits until every entry has been written.
---@async
function decisions.flush()
  while next(unwritten) do
    next(unwritten):wait()
  end
end

---For a serving engine: entries are written after the reply that needed the decision.
function decisions.defer_writes()
  deferring = true
end

---@param project Project
---@param name string
---@param facts table
---@param ruling Ruling one without an answer is not logged
function decisions.record(project, name, facts, ruling)
  -- Facts quote the conversation.
  local is_private = project.opened_for and private.is_private(project.opened_for)
  if is_private or not ruling.answer then
    return
  end
  local entry = layers.origin(name, ruling.script) --[[@as LoggedDecision]]
  entry.name, entry.time, entry.tick = name, clock.iso(), uv.hrtime() // 1000
  local told = { facts = tables.merge(facts), answer = ruling.answer }
  told.facts.settings = nil
  told.faults = ruling.faults[1] and tables.filter_map(ruling.faults, faults.describe)
  if deferring then
    write_later(project, entry, facts.settings, marshal.encode(told))
  else
    write_or_warn(project, entry, facts.settings, marshal.encode(told))
  end
end

---@param entry any
---@return boolean
local function is_whole(entry)
  return type(entry) == "table"
    and (entry.time and entry.tick and entry.layer and entry.file) ~= nil
    and (entry.withheld or entry.facts and entry.answer and entry.reason) ~= nil
end

---@param project Project
---@param names string[]
---@param limit? integer only the newest so many
---@return LoggedDecision[] oldest first; damaged lines are passed over
function decisions.read(project, names, limit)
  local entries = {}
  for _, name in ipairs(names) do
    local path, previous = paths_of(project, name)
    local lines = text.lines((fs.read(previous) or "") .. (fs.read(path) or ""))
    local kept = 0
    for index = #lines, 1, -1 do
      local entry = kept ~= limit and json.decode(lines[index])
      if is_whole(entry) and entry.name == name then
        table.insert(entries, entry)
        kept = kept + 1
      end
    end
  end
  table.sort(entries, function(a, b)
    return a.time < b.time or (a.time == b.time and a.tick < b.tick)
  end)
  return tables.last(entries, limit or #entries)
end

return decisions
