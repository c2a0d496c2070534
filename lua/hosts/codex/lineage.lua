-- The history that a rollout goes on from. A paginated fork or revert refers to the start of another
-- file, which may do so in turn. All of this blocks.
local header = require("hosts.codex.header")
local json = require("base.json")
local jsonl = require("core.jsonl")
local kinds = require("hosts.codex.kinds")
local records = require("hosts.codex.records")
local sift = require("hosts.codex.sift")
local store = require("hosts.codex.store")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local time = require("hosts.time")

---@class HistoryLink: LogSource
---@field thread any the id in its first line
---@field upto? integer the byte at which the next link takes over; nil for the last

local lineage = {}

---@param source LogSource
---@param types? string[]
---@return JsonlReader?
local function open(source, types)
  local options = { format = source.format, keys = { type = { "type" } }, types = types }
  return (jsonl.open(source.path, options))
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

---Goes through the lines that belong to the history. A file that cannot be read has none.
---@param link HistoryLink
---@param types string[]? of the records that are wanted; by default all
---@param take fun(line: string, kind: string?)
function lineage.each_line(link, types, take)
  local reader <close> = open(link, types)
  if not reader then
    return
  end
  for line, kind, _, offset in reader.next, reader do
    if link.upto and offset >= link.upto then
      return
    end
    take(line, kind)
  end
end

---@param link HistoryLink
---@param of SessionHeader the session that it leads to
---@param messages Message[] is added to
local function gather(link, of, messages)
  local state = { header = { host = of.host, id = link.thread, started = of.started } }
  lineage.each_line(link, nil, function(line, kind)
    local record = table_or_empty(json.decode(sift.line(line, kind, state) or "{}"))
    table.insert(messages, (records.message(record, of)))
  end)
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

---@param list { ordinal: integer }[] loses those at its end
---@param first integer? the ordinal of the first to go
local function cut(list, first)
  while first and list[1] and list[#list].ordinal >= first do
    list[#list] = nil
  end
end

---@param path string a fork's archive
---@param find fun(id: string): string?
---@return { ordinal: integer, message: Message }[]
local function archived_before(path, find)
  local own <close> = open({ path = path })
  local meta = own and own:next() and header.meta(own:next() or "") or {}
  local upto = math.tointeger(table_or_empty(meta.history_base).end_ordinal_exclusive)
  local parent = upto and type(meta.forked_from_id) == "string" and find(meta.forked_from_id)
  local reader <close> = parent and open({ path = parent }) or nil
  if not (parent and reader) then
    return {}
  end
  local list, forked_at = archived_before(parent, find), time.read(meta.timestamp) or math.huge
  for line, kind in reader.next, reader do
    local record = table_or_empty(json.decode(line))
    local ordinal = math.tointeger(record.ordinal)
    if kind == "session_meta" and not record[kinds.MARK] then
      if (time.read(record.timestamp) or 0) > forked_at and list[1] then
        break -- a later revert takes nothing from the fork
      end
      cut(list, ordinal)
    end
    local message = ordinal and ordinal < upto and records.message(record)
    table.insert(list, message and { ordinal = ordinal, message = message } or nil)
  end
  cut(list, upto)
  return list
end

---Like `inherited`, from archives, which outlast Codex's files.
---@param path string a session's archive
---@param find fun(id: string): string? gives another's
---@return Message[]
function lineage.archived(path, find)
  return tables.pluck(archived_before(path, find), "message")
end

return lineage
