-- Reads a stored log, whichever host wrote it: its first line says which. All of this blocks.
local archive_header = require("hosts.transcript.archive_header")
local clock = require("base.clock")
local failure = require("base.failure")
local filepath = require("base.filepath")
local hosts = require("hosts")
local json = require("base.json")
local jsonl = require("core.jsonl")
local pairing = require("hosts.pairing")
local rewinds = require("hosts.transcript.rewinds")
local tables = require("base.tables")
local time = require("hosts.time")

---@class LogSource
---@field path string
---@field format? "plain"|"zstd"|"zip"
---@field entry? string

---@class SessionHeader
---@field host string its name
---@field id string
---@field started integer epoch milliseconds
---@field cwd? string
---@field version? integer the log's format
---@field is_record? boolean see HeaderFields, as for those below
---@field parent? string
---@field subagent? boolean
---@field title? string
---@field details? table
---@field is_empty? boolean
---@field is_native? boolean the log is the host's own, and has to be sifted to make an archive

local log = {}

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

---@param host Host
---@param found HeaderFields
---@param is_native boolean
---@return SessionHeader
local function checked(host, found, is_native)
  return {
    host = host.name,
    id = found.id,
    started = time.read(found.started) or clock.now(),
    cwd = is_text(found.cwd) and found.cwd or nil,
    version = math.type(found.version) == "integer" and found.version or nil,
    is_record = found.is_record or is_native or nil,
    parent = is_text(found.parent) and found.parent or nil,
    subagent = found.subagent or nil,
    title = is_text(found.title) and found.title or nil,
    details = type(found.details) == "table" and found.details or nil,
    is_empty = found.is_empty,
    is_native = is_native or nil,
  }
end

---Throws unless a host knows the log by its start.
---@param source LogSource
---@return SessionHeader
function log.header(source)
  local options = { format = source.format, entry = source.entry, torn = true }
  local reader <close> = failure.check(jsonl.open(source.path, options))
  local line, _, number = reader:next()
  line = failure.check(line, "the log is empty")
  check_is_object(line, number)
  local name = filepath.name(source.path)
  for _, host in ipairs(hosts.all()) do
    local archived = host.sift and archive_header.read(line, host)
    local found = archived or host.read_header(line, reader, name)
    if found then
      if not is_text(found.id) then
        failure.raise('line %d needs an "id" that is a string and not empty', number)
      end
      return checked(host, found, host.sift ~= nil and not archived)
    end
  end
  local hints = table.concat(hosts.abilities("header_hint"), " or ")
  local problem = ("line %d is not a session header, which has %s"):format(number, hints)
  error(failure.new("failure", problem))
end

---A log that has lost its header is still worth reading.
---@param path string a plain log
---@return Host
---@return SessionHeader?
function log.host_of(path)
  local known, header = failure.try(log.header, { path = path })
  return hosts.named(known and header.host or hosts.DEFAULT), known and header or nil
end

---@param source LogSource
---@param header SessionHeader its own
---@return LogSource[] files all those of its session, oldest first
function log.parts(source, header)
  local parts = header.is_native and hosts.named(header.host).parts
  return parts and parts(source) or { source }
end

---@class LogEntry
---@field line integer its number
---@field message? Message paired
---@field usage? RequestSize if it was asked for

---@class LogReader
---@field private lines JsonlReader
---@field private host Host
---@field private header? SessionHeader
---@field private options LogOptions
---@field private wanted table<string, true> the types that are decoded
---@field private range_of fun(number: integer): LineRange?
---@field private open_calls AwaitedCall[]
---@field private request any the last whose size was given
---@field has_turned_back? boolean with a `trail`: lines before those just read may now be abandoned
local LogReader = {}
LogReader.__index = LogReader

---Throws if the file cannot be read on.
---@return LogEntry? entry of the next record that can hold what was asked for; nil at the end
function LogReader:next()
  local line, kind, number = self.lines:next()
  if not line then
    return nil
  end
  local host, entry, trail = self.host, { line = number }, self.options.trail
  if trail and host.rewinds and host.rewinds.turns_back(line, kind, trail) then
    self.has_turned_back = true
  end
  if self.range_of(number) or not self.wanted[kind] then
    return entry
  end
  local record = json.decode(line) or {}
  entry.message = host.message(record, self.header)
  if entry.message then
    pairing.pair(self.open_calls, entry.message)
  end
  local usage = self.options.with_usage and host.usage and host.usage(record, self.header)
  if usage and (usage.request == nil or usage.request ~= self.request) then
    entry.usage, self.request = usage, usage.request or self.request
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

---@class LogOptions
---@field offset? integer
---@field line? integer
---@field with_usage? boolean
---@field trail? table for one who reads a piece at a time: see Rewinds. Nothing is left out then

---Opens a plain log, such as an archive's, for the messages of the conversation that goes on.
---
---    local reader <close> = failure.check(log.open(path))
---    for entry in reader.next, reader do ... end
---@param path string
---@param options? LogOptions
---@return LogReader?
---@return string? problem
function log.open(path, options)
  options = options or {}
  local host, header = log.host_of(path)
  local types = hosts.record_types(host, "message", options.with_usage and "usage" or nil)
  local lines, problem = jsonl.open(path, {
    keys = host.keys,
    types = not (options.trail and host.rewinds) and types or nil,
    offset = options.offset,
    line = options.line,
  })
  if not lines then
    return nil, problem
  end
  local reader = { lines = lines, host = host, header = header, options = options, open_calls = {} }
  reader.wanted = tables.set(types)
  reader.range_of =
    rewinds.lookup(header and not options.trail and rewinds.abandoned(path, header) or {})
  return (setmetatable(reader, LogReader))
end

return log
