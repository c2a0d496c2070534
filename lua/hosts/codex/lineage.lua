-- The history that a rollout goes on from. A paginated fork or revert refers to the start of another
-- file, which may do so in turn. All of this blocks.
local header = require("hosts.codex.header")
local json = require("base.json")
local jsonl = require("core.jsonl")
local records = require("hosts.codex.records")
local sift = require("hosts.codex.sift")
local store = require("hosts.codex.store")
local table_or_empty = require("hosts.message").table_or_empty

---@class HistoryLink: LogSource
---@field thread any the id in its first line
---@field upto? integer the byte at which the next link takes over; nil for the last

local lineage = {}

---@param source LogSource
---@return JsonlReader?
local function open(source)
  return (jsonl.open(source.path, { format = source.format, keys = { type = { "type" } } }))
end

---@param source LogSource
---@return table meta empty if it cannot be read
local function meta_of(source)
  local reader <close> = open(source)
  return reader and header.meta(reader:next() or "") or {}
end

---It stops short at a file that has been deleted.
---@param source LogSource?
---@return HistoryLink[] links oldest first, and ending with `source`
function lineage.chain(source)
  local links, seen, upto = {}, {}, nil
  while source and not seen[source.path] do
    seen[source.path] = true
    local meta = meta_of(source)
    local link = { path = source.path, format = source.format, thread = meta.id, upto = upto }
    table.insert(links, 1, link)
    local base = table_or_empty(meta.history_base)
    upto = math.tointeger(base.end_byte_offset)
    source = upto and store.near(source.path, tostring(base.thread_id))[base.thread_id]
  end
  return links
end

---@param link HistoryLink
---@param of SessionHeader the session that it leads to
---@param messages Message[] is added to
local function gather(link, of, messages)
  local reader <close> = open(link)
  if not reader then
    return
  end
  local state = { header = { host = of.host, id = link.thread, started = of.started } }
  for line, kind, _, offset in reader.next, reader do
    if link.upto and offset >= link.upto then
      return
    end
    local record = table_or_empty(json.decode(sift.line(line, kind, state) or "{}"))
    table.insert(messages, (records.message(record, of)))
  end
end

---@param source LogSource a session's latest file
---@param of SessionHeader
---@return Message[] messages those of other threads that it goes on from
function lineage.inherited(source, of)
  local messages = {}
  for _, link in ipairs(lineage.chain(source)) do
    if link.thread ~= of.id then
      gather(link, of, messages)
    end
  end
  return messages
end

return lineage
