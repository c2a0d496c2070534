-- One pass over a log that validates it, copies it, renders session.md and looks for a title.
local clock = require("base.clock")
local failure = require("base.failure")
local handle = require("base.handle")
local hosts = require("hosts")
local json = require("base.json")
local jsonl = require("core.jsonl")
local log = require("hosts.log")
local rewinds = require("hosts.transcript.rewinds")
local text = require("base.text")
local title_clues = require("archive.title_clues")
local uv = require("luv")

---How far a log has been read; a later pass can go on from there.
---@class TranscriptProgress
---@field events? integer
---@field offset? integer
---@field line? integer
---@field clues TitleClues
---@field trail? table see Rewinds
---@field marked? LineRange[] the lines whose blocks are marked
---@field unknown? table<string, integer> how many records of each kind that is not known

---@class TranscriptOrder
---@field copy? string an existing file to add the lines to
---@field markdown? string an existing file to add the blocks to
---@field after? TranscriptProgress
---@field is_wanted? fun(line: string): boolean is asked of each record, once it is sifted
---@field on_progress? fun(bytes: integer)
---@field on_damage fun(damage: JsonlDamage)

local transcript = {}

local HEAD = [[
# %s Session %s

- Started: %s
- Project: %s
- Raw log: [session.jsonl](./session.jsonl)

This page is for reading. The JSONL is canonical: the page is made from it, one block for each line.
]]

---What session.md has before its first block.
---@param header SessionHeader
---@return string
function transcript.head(header)
  local id = header.id:gsub("%c", text.escape)
  local cwd = (header.cwd or "unknown"):gsub("%c", text.escape)
  return HEAD:format(hosts.named(header.host).label, id, clock.iso(header.started), cwd)
end

---@param source LogSource
---@param header SessionHeader
---@param order TranscriptOrder
---@param progress TranscriptProgress is moved on
---@param sift? fun(line: string, kind: string?, number: integer): string?, string?
local function transcribe(source, header, order, progress, sift)
  local host = hosts.named(header.host)
  local reader <close> = failure.check(jsonl.open(source.path, {
    format = source.format,
    entry = source.entry,
    offset = progress.offset,
    line = progress.line,
    keys = host.keys,
    types = hosts.record_types(host, "title", "prompt"),
    clip = title_clues.MAX_BYTES,
    longest = title_clues.MAX_EVENT_BYTES,
  }))
  local copy <close> = order.copy and handle.open(order.copy, "r+")
  local markdown <close> = order.markdown and handle.open(order.markdown, "r+")
  progress.events = reader:transcribe({
    copy = copy and copy.fd,
    markdown = markdown and markdown.fd,
    events = progress.events,
    sift = sift,
    on_progress = order.on_progress,
    on_damage = order.on_damage,
    on_line = title_clues.collector(progress.clues, header),
  })
  for _, output in pairs({ copy, markdown }) do
    failure.check(uv.fs_fsync(output.fd))
  end
  progress.offset, progress.line = reader:position()
end

---A rewind changes the headings of blocks that are already written, so the page is made again.
---@param path string an archive's JSONL, or its draft
---@param header SessionHeader
---@param order TranscriptOrder
---@param progress TranscriptProgress
local function mark_abandoned(path, header, order, progress)
  local ranges = rewinds.abandoned(path, header)
  if json.encode(ranges) == json.encode(progress.marked or {}) then
    return
  end
  do
    local markdown <close> = handle.open(assert(order.markdown), "r+")
    failure.check(uv.fs_ftruncate(markdown.fd, #transcript.head(header)))
  end
  local range_of = rewinds.lookup(ranges)
  local function mark(line, _, number)
    local range = range_of(number)
    return line, range and (range.is_repeat and "repeated" or "abandoned by a rewind")
  end
  local again = { clues = {} }
  local page_only = { markdown = order.markdown, on_damage = order.on_damage }
  transcribe({ path = path }, header, page_only, again, mark)
  progress.marked, progress.events = ranges, again.events
  if not order.copy then
    progress.offset, progress.line = again.offset, again.line
  end
end

---Returns once the outputs are synced. A host's own log is sifted on the way.
---@param source LogSource
---@param header SessionHeader its own
---@param order TranscriptOrder
---@return TranscriptProgress
function transcript.write(source, header, order)
  local host = hosts.named(header.host)
  local progress = order.after
    or { events = header.is_record and 0 or nil, clues = { given = header.title }, trail = {} }
  local state, unknown = { header = header }, {}
  local turns_back = order.markdown and host.rewinds and host.rewinds.turns_back
  local has_turned = false
  local function sift(line, kind, number)
    if order.is_wanted and not header.is_native then
      local is_header = number == 1
      return not is_header and order.is_wanted(line) and line or nil
    elseif header.is_native then
      local unknown_kind
      line, unknown_kind = host.sift(line, kind, state)
      if line and order.is_wanted and not order.is_wanted(line) then
        return nil
      elseif line and unknown_kind and jsonl.validate(line) then
        unknown[unknown_kind] = (unknown[unknown_kind] or 0) + 1
      end
    end
    if line and turns_back and turns_back(line, kind, progress.trail) then
      has_turned = true
    end
    return line
  end
  local needs_sift = header.is_native or turns_back or order.is_wanted
  for index, part in ipairs(log.parts(source, header)) do
    if index > 1 then
      progress.offset, progress.line = nil, nil
    end
    transcribe(part, header, order, progress, needs_sift and sift or nil)
  end
  if has_turned then
    mark_abandoned(order.copy or source.path, header, order, progress)
  end
  progress.unknown = next(unknown) and unknown or nil
  return progress
end

return transcript
