-- The change record: who changed which file, shared by every engine and host on a checkout.
local Index = require("workspace.record.index")
local clock = require("base.clock")
local failure = require("base.failure")
local filepath = require("base.filepath")
local files = require("workspace.record.files")
local fs = require("base.fs")
local history = require("workspace.record.history")
local holders = require("place.holders")
local line = require("workspace.record.line")
local log = require("base.log")
local stat = require("core.stat")
local tables = require("base.tables")
local upkeep = require("workspace.record.upkeep")

local record = {}

local MAX_INDEXES = 16
-- How many of a path's lines in each file are decoded: for its present state, and to trace it back.
local RECENT_LINES, TRACED_LINES = 6, 200
local WARN_EVERY_MS = 600000

---@type RecordIndex[] the one used last comes first
local indexes = {}

---@param holder Holder
---@return RecordIndex
local function index_of(holder)
  local found
  for position, index in ipairs(indexes) do
    if index.holder.state_dir == holder.state_dir then
      found = table.remove(indexes, position)
      break
    end
  end
  table.insert(indexes, 1, found or Index.new(holder))
  indexes[MAX_INDEXES + 1] = nil
  return indexes[1]
end

---For one batch, in which each folder is placed and each record is refreshed once.
---@param root string
---@return fun(path: string): RecordIndex[] indexes the one to ask comes first
local function finder(root)
  local by_folder, refreshed = {}, {}
  ---@param holder Holder
  local function fresh_index(holder)
    if not refreshed[holder.state_dir] then
      refreshed[holder.state_dir] = index_of(holder)
      refreshed[holder.state_dir]:refresh()
    end
    return refreshed[holder.state_dir]
  end
  return function(path)
    local folder = filepath.parent(path)
    by_folder[folder] = by_folder[folder]
      or tables.filter_map(holders.of(folder, root), fresh_index)
    return by_folder[folder]
  end
end

---@param given RecordEntry
---@param time integer
---@return RecordEntry
local function completed(given, time)
  local entry = tables.merge(given, { path = fs.real_path(given.path), time = time })
  if entry.action == "deleted" then
    entry.version = false
  elseif entry.version == nil and not entry.session then
    entry.version = stat.version(entry.path) or nil -- by which its writer's entry is matched
  end
  return entry
end

---@param index RecordIndex
---@param stream RecordStream
---@param lines string[]
local function write(index, stream, lines)
  local ok, problem = files.append(index.holder, stream, lines)
  if not ok then
    index:keep_unwritten(stream, lines)
    log.rarely("record", WARN_EVERY_MS, "cannot add to the change record: %s", problem)
  end
end

---@param index RecordIndex
---@param entries RecordEntry[]
---@return RecordStream[] streams that were added to
local function add_to(index, entries)
  local authored, unattributed = files.streams(index.holder)
  local lines, known = { [authored] = {}, [unattributed] = {} }, {}
  for _, entry in ipairs(entries) do
    local earlier = known[entry.path] or index:entries_of(entry.path, RECENT_LINES)
    local changes = history.of(earlier, "order")
    entry = tables.merge(entry, { order = earlier[1] and earlier[#earlier].order + 1 or 1 })
    if history.gains_by(changes, entry) then
      local name = holders.name(index.holder, entry.path)
      table.insert(lines[entry.session and authored or unattributed], line.encode(name, entry))
      table.insert(earlier, entry)
    end
    known[entry.path] = earlier
  end
  local streams = tables.filter({ authored, unattributed }, function(stream)
    return lines[stream][1]
  end)
  for _, stream in ipairs(streams) do
    write(index, stream, lines[stream])
  end
  return streams
end

---@param root string
---@param entries RecordEntry[]
---@return RecordStream[] streams that were added to
local function add(root, entries)
  local indexes_for, time, shares, streams = finder(root), clock.now(), {}, {}
  for _, given in ipairs(entries) do
    local entry = completed(given, time)
    for _, index in ipairs(indexes_for(entry.path)) do
      shares[index] = tables.extend(shares[index] or {}, { entry })
    end
  end
  for index, share in pairs(shares) do
    tables.extend(streams, add_to(index, share))
  end
  return streams
end

---For the loop. Other processes see the entries at once, and they are synced soon. It never throws.
---@param root string the session's project
---@param entries RecordEntry[] of local files
function record.add(root, entries)
  local ok, streams = failure.try(add, root, entries)
  if not ok then
    log.rarely("record", WARN_EVERY_MS, "cannot add to the change record: %s", streams)
    return
  end
  for _, stream in ipairs(streams) do
    upkeep.schedule(stream, files.is_full(stream))
  end
end

---Enters a file as created if it is known to have been there after a session's deletion of it.
---@param root string
---@param present_at table<string, number> epoch milliseconds, by path with links resolved
function record.add_returns(root, present_at)
  local indexes_for, entries = finder(root), {}
  for path, time in pairs(present_at) do
    local changes = history.of(indexes_for(path)[1]:entries_of(path, RECENT_LINES), "order")
    if history.is_outlived(changes[#changes], time) then
      table.insert(entries, { path = path, action = "created" })
    end
  end
  record.add(root, entries)
end

---For a job or a terminal command: it blocks until the entries are synced.
---@param root string
---@param entries RecordEntry[]
function record.add_and_sync(root, entries)
  for _, stream in ipairs(add(root, entries)) do
    files.tend(stream)
  end
end

---Gives the entry of the session that made a state of a file, and whether the record shows that
---someone else has changed the file too since it had the content `since_digest`.
---@alias WriterOf fun(path: string, version: FileVersion, digest: string?, since_digest: string?): RecordEntry?, boolean?

---@param root string the session's project
---@return WriterOf writer_of for one batch of questions: it may miss what is added after the first
function record.writers(root)
  local indexes_for = finder(root)
  return function(path, version, digest, since_digest)
    path = fs.real_path(path)
    local most = since_digest and TRACED_LINES or RECENT_LINES
    local entries = indexes_for(path)[1]:entries_of(path, most)
    return history.writer(history.of(entries, "order"), version, digest, since_digest)
  end
end

return record
