-- Reads a stored log, whichever host wrote it. Its first line says which hosts can have, and only
-- they decode the rest. That can be several, as DSH's logs and pi's start alike. All of this blocks.
local clock = require("base.clock")
local failure = require("base.failure")
local hosts = require("hosts")
local json = require("base.json")
local jsonl = require("core.jsonl")
local tables = require("base.tables")
local time = require("hosts.time")

---@class LogSource
---@field path string
---@field format? "plain"|"zstd"|"zip"
---@field entry? string

---A header as a host found it. Nothing has been checked.
---@alias HeaderFields { id: any, started: any, cwd: any, version: any }

---@class SessionHeader
---@field hosts string[] the names of those that recognise it
---@field id string
---@field started integer epoch milliseconds
---@field cwd? string
---@field version? integer the log's format

local log = {}

local MAX_FIELD_BYTES = 65536

---@param source LogSource
---@return string? line
---@return integer number
local function first_line(source)
  local options = { format = source.format, entry = source.entry, torn = true }
  local reader <close> = failure.check(jsonl.open(source.path, options))
  local line, _, number = reader:next()
  return line, number
end

---@param line string
---@return Host[]
local function recognising(line)
  local writers = {}
  for _, host in ipairs(hosts.all()) do
    if host.recognise(line) then
      table.insert(writers, host)
    end
  end
  return writers
end

---@param line string
---@param number integer
local function check_is_object(line, number)
  local valid, problem = jsonl.validate(line)
  if valid then
    return
  elseif not line:find("^%s*{") then
    local remedy = "give a .jsonl, .jsonl.zstd or .zip log"
    failure.raise("unknown format: line %d %s; %s", number, problem, remedy)
  elseif line:find("}\r{", 1, true) then
    failure.raise("its lines end in CR alone; save it with LF or CRLF line ends")
  end
  failure.raise("line %d %s, and must be the session's header", number, problem)
end

---@param value any
---@return boolean
local function is_text(value)
  return type(value) == "string" and value ~= ""
end

---Throws unless the log starts with a header.
---@param source LogSource
---@return SessionHeader
function log.header(source)
  local line, number = first_line(source)
  line = failure.check(line, "the log is empty")
  check_is_object(line, number)
  local writers = recognising(line)
  if #writers == 0 then
    local hints = table.concat(hosts.abilities(hosts.all(), "header_hint"), " or ")
    failure.raise("line %d is not a session header, which has %s", number, hints)
  end

  ---@param key string
  local function field(key)
    local value = jsonl.pick(line, key)
    return value and #value <= MAX_FIELD_BYTES and json.decode(value)
  end
  local found, started = writers[1].read_header(field), nil
  if not is_text(found.id) then
    failure.raise('line %d needs an "id" that is a string and not empty', number)
  end
  for _, host in ipairs(writers) do
    started = started or time.read(host.read_header(field).started)
  end
  return {
    hosts = hosts.abilities(writers, "name"),
    id = found.id,
    started = started or clock.now(),
    cwd = is_text(found.cwd) and found.cwd or nil,
    version = math.type(found.version) == "integer" and found.version or nil,
  }
end

---A log that has lost its header is still worth reading, so then any host can have written it.
---@param path string a plain log
---@return Host[]
function log.writers(path)
  local readable, line = failure.try(first_line, { path = path })
  local writers = recognising(readable and line or "")
  if #writers == 0 then
    return hosts.all()
  end
  return writers
end

---@class LogEntry
---@field line integer its number
---@field message? Message
---@field usage? RequestSize if it was asked for

---@class LogReader
---@field private lines JsonlReader
---@field private writers Host[]
---@field private with_usage? boolean
local LogReader = {}
LogReader.__index = LogReader

---Throws if the file cannot be read on.
---@return LogEntry? entry of the next record that can hold what was asked for; nil at the end
function LogReader:next()
  local line, _, number = self.lines:next()
  if not line then
    return nil
  end
  local record = json.decode(line)
  local entry = { line = number, message = hosts.decode(self.writers, "message", record) }
  if self.with_usage then
    entry.usage = hosts.decode(self.writers, "usage", record)
  end
  return entry
end

---Where a later reader should start.
---@return integer offset
---@return integer line
function LogReader:position()
  return self.lines:position()
end

function LogReader:__close()
  self.lines:close()
end

---Opens a plain log, such as an archive's, for its messages.
---
---    local reader <close> = failure.check(log.open(path))
---    for entry in reader.next, reader do ... end
---@param path string
---@param options? { offset: integer?, line: integer?, with_usage: boolean? }
---@return LogReader?
---@return string? problem
function log.open(path, options)
  options = options or {}
  local writers = log.writers(path)
  local types = hosts.record_types(writers, "message")
  if options.with_usage then
    tables.extend(types, hosts.record_types(writers, "usage"))
  end
  local lines, problem = jsonl.open(path, {
    keys = hosts.abilities(writers, "keys")[1],
    types = types,
    offset = options.offset,
    line = options.line,
  })
  if not lines then
    return nil, problem
  end
  local reader = { lines = lines, writers = writers, with_usage = options.with_usage }
  return (setmetatable(reader, LogReader))
end

return log
