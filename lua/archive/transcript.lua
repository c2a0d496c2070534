-- One pass over a log that validates it, copies it, renders session.md and looks for a title.
local clock = require("base.clock")
local failure = require("base.failure")
local handle = require("base.handle")
local hosts = require("hosts")
local jsonl = require("core.jsonl")
local text = require("base.text")
local title_clues = require("archive.title_clues")
local uv = require("luv")

---How far a log has been read; a later pass can go on from there.
---@class TranscriptProgress
---@field events integer
---@field offset integer
---@field line integer
---@field clues TitleClues

---@class TranscriptOrder
---@field copy? string an existing file to add the lines to
---@field markdown? string an existing file to add the blocks to
---@field after? TranscriptProgress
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

---Returns once the outputs are synced.
---@param source LogSource
---@param header SessionHeader its own
---@param order TranscriptOrder
---@return TranscriptProgress
function transcript.write(source, header, order)
  local host = hosts.named(header.host)
  local after = order.after or { events = header.is_record and 0 or nil }
  local clues = after.clues or {}
  local reader <close> = failure.check(jsonl.open(source.path, {
    format = source.format,
    entry = source.entry,
    offset = after.offset,
    line = after.line,
    keys = host.keys,
    types = hosts.record_types(host, "title", "prompt"),
    clip = title_clues.MAX_BYTES,
    longest = title_clues.MAX_EVENT_BYTES,
  }))
  local copy <close> = order.copy and handle.open(order.copy, "r+")
  local markdown <close> = order.markdown and handle.open(order.markdown, "r+")
  local events = reader:transcribe({
    copy = copy and copy.fd,
    markdown = markdown and markdown.fd,
    events = after.events,
    on_progress = order.on_progress,
    on_damage = order.on_damage,
    on_line = title_clues.collector(clues, host),
  })
  for _, output in pairs({ copy, markdown }) do
    failure.check(uv.fs_fsync(output.fd))
  end
  local offset, line = reader:position()
  return { events = events, offset = offset, line = line, clues = clues }
end

return transcript
