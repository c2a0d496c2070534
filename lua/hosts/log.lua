-- Reads a stored log, whichever host wrote it: its first line says which. All of this blocks.
local clock = require("base.clock")
local failure = require("base.failure")
local hosts = require("hosts")
local json = require("base.json")
local jsonl = require("core.jsonl")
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
---@field is_record? boolean see HeaderFields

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
---@return SessionHeader
local function checked(host, found)
  return {
    host = host.name,
    id = found.id,
    started = time.read(found.started) or clock.now(),
    cwd = is_text(found.cwd) and found.cwd or nil,
    version = math.type(found.version) == "integer" and found.version or nil,
    is_record = found.is_record,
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
  for _, host in ipairs(hosts.all()) do
    local found = host.read_header and host.read_header(line, reader)
    if found then
      if not is_text(found.id) then
        failure.raise('line %d needs an "id" that is a string and not empty', number)
      end
      return checked(host, found)
    end
  end
  local hints = table.concat(hosts.abilities("header_hint"), " or ")
  local problem = ("line %d is not a session header, which has %s"):format(number, hints)
  error(failure.new("failure", problem))
end

---A log that has lost its header is still worth reading.
---@param path string a plain log
---@return Host
function log.host_of(path)
  local known, header = failure.try(log.header, { path = path })
  return hosts.named(known and header.host or hosts.DEFAULT)
end

---@class LogEntry
---@field line integer its number
---@field message? Message
---@field usage? RequestSize if it was asked for

---@class LogReader
---@field private lines JsonlReader
---@field private host Host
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
  local record = json.decode(line) or {}
  local entry = { line = number, message = self.host.message(record) }
  if self.with_usage and self.host.usage then
    entry.usage = self.host.usage(record)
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
  local host = log.host_of(path)
  local lines, problem = jsonl.open(path, {
    keys = host.keys,
    types = hosts.record_types(host, "message", options.with_usage and "usage" or nil),
    offset = options.offset,
    line = options.line,
  })
  if not lines then
    return nil, problem
  end
  return (setmetatable({ lines = lines, host = host, with_usage = options.with_usage }, LogReader))
end

return log
