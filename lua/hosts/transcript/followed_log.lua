-- Reads a transcript that its host may still be writing, sifted as an import would. All of this blocks.
local archive_header = require("hosts.transcript.archive_header")
local digest = require("core.digest")
local failure = require("base.failure")
local fs = require("base.fs")
local hosts = require("hosts")
local json = require("base.json")
local jsonl = require("core.jsonl")
local limit_depth = require("hosts.limit_depth")
local log = require("hosts.log")
local marshal = require("core.marshal")
local rewinds = require("hosts.transcript.rewinds")
local tables = require("base.tables")

---@class Transcript
---@field host string its name
---@field path string as a hook gave it
---@field header? SessionHeader as it was last read

---Just past a line. It is known by that line's content, so it holds if the file is moved or compressed.
---@class TranscriptPlace
---@field position integer how many records were kept up to here
---@field state table the host's, for sifting on
---@field trail table see Rewinds
---@field turns_back integer how many of those records may have taken others back
---@field part integer which of the session's files
---@field offset? integer where the line starts
---@field digest? string of the line

---@class TranscriptRequest
---@field from integer the first position that is wanted
---@field with_lines boolean
---@field start? TranscriptPlace at or before `from`
---@field furthest? TranscriptPlace that any read has reached

---@class TranscriptStretch
---@field header SessionHeader
---@field lines? string[] if they were asked for
---@field title? string comes with the lines
---@field entries ConversationEntry[] without those that a fork was seeded with
---@field place TranscriptPlace where it ends
---@field has_more boolean
---@field is_rewritten boolean what was read before is no longer there, so positions have changed

local followed_log = {}

local PAGE_BYTES = 4 * 1024 * 1024

---Yields the lines of one file that start at an offset or later.
---@param host Host
---@param source LogSource
---@param offset integer
---@param take fun(line: string, kind: string?, offset: integer): boolean whether to go on
---@return boolean finished
local function each_line(host, source, offset, take)
  local can_seek = (source.format or "plain") == "plain"
  local options = { format = source.format, keys = host.keys, offset = can_seek and offset or nil }
  local reader <close>, problem = jsonl.open(source.path, options)
  if not reader then
    failure.raise("cannot read %s: %s", source.path, problem)
  end
  ---@cast reader -nil
  for line, kind, _, start in reader.next, reader do
    if start >= offset and not take(line, kind, start) then
      return false
    end
  end
  return true
end

---@param host Host
---@param source LogSource
---@param offset integer
---@return string?
local function line_at(host, source, offset)
  local found
  each_line(host, source, offset, function(line)
    found = line
    return false
  end)
  return found
end

---@param host Host
---@param parts LogSource[]
---@param place TranscriptPlace
---@return boolean
local function is_intact(host, parts, place)
  local line = parts[place.part] and line_at(host, parts[place.part], place.offset or 0)
  return line ~= nil and digest.sha256(line) == place.digest
end

---@param transcript Transcript
---@return SessionHeader? header nil until the host has logged something, and once the file has gone
---@return LogSource[] parts
local function open(transcript)
  local host, source = hosts.named(transcript.host), { path = transcript.path }
  local parts = tables.filter(host.parts and host.parts(source) or { source }, function(part)
    return fs.kind(part.path) ~= nil
  end)
  if not (parts[1] and line_at(host, parts[1], 0)) then
    return nil, parts
  end
  local is_known, header = failure.try(log.header, parts[1])
  if is_known and header.host == host.name then
    return not header.is_empty and header or nil, parts
  elseif not transcript.header then -- with one, a file that has lost its start is still read
    local problem = is_known and "it is another host's" or header.message
    failure.raise("cannot read %s as a log of %s: %s", parts[1].path, host.label, problem)
  end
  return transcript.header, parts
end

---Moves a place on through the records that an archive keeps. A damaged line is passed over.
---@param host Host
---@param parts LogSource[]
---@param place TranscriptPlace
---@param take fun(line: string, kind: string?, position: integer): boolean whether to go on
---@return boolean finished
local function advance(host, parts, place, take)
  local last_line, finished = nil, true
  for part = place.part, #parts do
    local read_already = part == place.part and place.offset or nil
    finished = each_line(host, parts[part], read_already or 0, function(line, kind, offset)
      if offset == read_already then
        return true
      end
      last_line, place.part, place.offset = line, part, offset
      local kept = host.sift(line, kind, place.state)
      if not (kept and jsonl.validate(kept)) then
        return true
      end
      place.position = place.position + 1
      if host.rewinds.turns_back(kept, kind, place.trail) then
        place.turns_back = place.turns_back + 1
      end
      return take(kept, kind, place.position - 1)
    end)
    if not finished then
      break
    end
  end
  place.digest = last_line and digest.sha256(last_line) or place.digest
  return finished
end

---@param header SessionHeader
---@return TranscriptPlace
local function beginning(header)
  return { position = 0, state = { header = header }, trail = {}, turns_back = 0, part = 1 }
end

---@param message Message
---@param position integer
---@param bytes integer
---@return ConversationEntry
local function entry_of(message, position, bytes)
  limit_depth(message)
  return {
    position = position,
    time = message.time or 0,
    message = message,
    bytes = bytes,
    is_landmark = true,
    is_live = true,
  }
end

---@param host Host
---@param header SessionHeader
---@param entries ConversationEntry[]
---@return fun(line: string, kind: string?, position: integer) collect adds a record's message to them
local function collector(host, header, entries)
  local may_speak = tables.set(hosts.record_types(host, "message"))
  return function(line, kind, position)
    local message = may_speak[kind] and host.message(json.decode(line) or {}, header)
    if message then
      table.insert(entries, entry_of(message, position, #line))
    end
  end
end

---@param transcript Transcript
---@param request TranscriptRequest
---@return TranscriptStretch? stretch nil if there is no transcript to read
local function read(transcript, request)
  local host = hosts.named(transcript.host)
  local header, parts = open(transcript)
  if not header then
    return nil
  end
  local is_rewritten = request.furthest ~= nil and not is_intact(host, parts, request.furthest)
  local place = not is_rewritten and request.start or beginning(header)
  local lines, kinds, bytes = {}, {}, 0
  local finished = advance(host, parts, place, function(line, kind, position)
    if position >= request.from then
      table.insert(lines, line)
      kinds[#lines], bytes = kind, bytes + #line
    end
    return bytes < PAGE_BYTES
  end)
  local stretch = { header = header, place = place, has_more = not finished }
  stretch.is_rewritten = is_rewritten
  if request.with_lines then
    stretch.lines = lines
    stretch.title = host.stored_title and host.stored_title(parts[1], header)
  end
  -- A long read for the archive is mostly of messages that the other features have had.
  if finished or not request.with_lines then
    local entries = {}
    local collect = collector(host, header, entries)
    for index, line in ipairs(lines) do
      collect(line, kinds[index], request.from + index - 1)
    end
    stretch.entries = tables.filter(entries, function(entry)
      return not entry.message.is_inherited
    end)
  end
  return stretch
end

---A second try meets a file that was moved or deleted during the first.
---@param transcript Transcript
---@param request TranscriptRequest
---@return TranscriptStretch?
function followed_log.read(transcript, request)
  local ok, stretch = failure.try(read, transcript, request)
  if ok then
    return stretch
  end
  return read(
    transcript,
    { from = request.from, with_lines = request.with_lines, furthest = request.furthest }
  )
end

---Compares a transcript with its archive, which spares a new engine the writing of another.
---@param transcript Transcript
---@param path string the archive's JSONL
---@return SessionHeader? header nil unless the transcript begins with just the archive's records
---@return TranscriptPlace[]? places a page apart; the last is where the archive ends
function followed_log.match(transcript, path)
  local host = hosts.named(transcript.host)
  local header, parts = open(transcript)
  local archived <close> = fs.read_end(path, 1) == "\n" and jsonl.open(path) or nil
  if
    not (header and archived and (archived:next() or "") .. "\n" == archive_header.render(header))
  then
    return nil
  end
  local place, places, expected = beginning(header), {}, archived:next()
  repeat
    local is_same, bytes = false, 0
    local has_ended = advance(host, parts, place, function(line)
      is_same, expected, bytes = line == expected, archived:next(), bytes + #line
      return is_same and expected ~= nil and bytes < PAGE_BYTES
    end)
    if has_ended or not is_same then
      return nil
    end
    table.insert(places, marshal.decode(marshal.encode(place))) -- a copy, with the host's state
  until not expected
  return header, places
end

---@param host Host
---@param header SessionHeader
---@param parts LogSource[]
---@param visit? fun(line: string, kind: string?, position: integer) gets every record
---@return LineRange[] ranges by position plus one
local function abandoned_in(host, header, parts, visit)
  local next_record = coroutine.wrap(function()
    advance(host, parts, beginning(header), function(line, kind, position)
      if visit then
        visit(line, kind, position)
      end
      coroutine.yield(line, kind, position + 1)
      return true
    end)
  end)
  return host.rewinds.abandoned(next_record, header)
end

---@param transcript Transcript
---@return LineRange[] ranges of the positions that rewinds have taken back
function followed_log.rewound(transcript)
  local header, parts = open(transcript)
  local ranges = header and abandoned_in(hosts.named(transcript.host), header, parts) or {}
  return tables.filter_map(ranges, function(range)
    return not range.is_repeat and { first = range.first - 1, last = range.last - 1 } or nil
  end)
end

---The conversation that goes on: with what a fork began from, and without what was taken back.
---@param transcript Transcript
---@return ConversationEntry[]
function followed_log.conversation(transcript)
  local host = hosts.named(transcript.host)
  local header, parts = open(transcript)
  if not header then
    return {}
  end
  local logged = {}
  local collect = collector(host, header, logged)
  local range_of = rewinds.lookup(abandoned_in(host, header, parts, collect))
  local entries = {}
  local inherited = host.inherited and host.inherited(parts[#parts], header) or {}
  for index, message in ipairs(inherited) do
    entries[index] = entry_of(message, index - #inherited - 1, #message.text)
  end
  return tables.extend(
    entries,
    tables.filter(logged, function(entry)
      return not range_of(entry.position + 1)
    end)
  )
end

return followed_log
