-- Catches the index up. Each transaction first reads how far its source has got, so any number of
-- processes may do this at once, and a killed one loses only its last batch.
local clock = require("base.clock")
local database = require("search.database")
local digest = require("core.digest")
local failure = require("base.failure")
local fs = require("base.fs")
local index_files = require("search.index_files")
local json = require("base.json")
local log = require("hosts.log")
local passages = require("search.passages")
local redact = require("redact")
local rewinds = require("hosts.transcript.rewinds")
local sources = require("search.sources")

local indexer = {}

local SEAL_BYTES = 4096
local ADD_PLACE =
  "INSERT INTO passages (source, tier, role, line, seq, time) VALUES (?, ?, ?, ?, ?, ?)"
local ADD_TEXT = "INSERT INTO %s (rowid, text) VALUES (last_insert_rowid(), ?)"

---@param project Project
---@param source string
---@return string
local function redacted(project, source)
  local result = redact.or_fail(project, source)
  -- SQLite would end a snippet at a NUL.
  return result:find("\0", 1, true) and result:gsub("\0", " ") or result
end

---@param sql Sql
---@param source Source
---@param passage Passage redacted
local function add(sql, source, passage)
  for _, piece in ipairs(passages.split(passage.text)) do
    sql(ADD_PLACE, source.path, passage.tier, passage.role, passage.line, passage.seq, passage.time)
    sql(ADD_TEXT:format(passage.tier), piece)
  end
end

---@param sql Sql
---@param key string
local function forget(sql, key)
  local of_source = "SELECT id FROM passages WHERE source = ? AND tier = ?"
  for _, tier in ipairs(database.TIERS) do
    sql(("DELETE FROM %s WHERE rowid IN (%s)"):format(tier, of_source), key, tier)
  end
  sql("DELETE FROM passages WHERE source = ?", key)
  sql("DELETE FROM sources WHERE key = ?", key)
end

---@param project Project
---@param sql Sql
---@param source Source
local function index_document(project, sql, source)
  forget(sql, source.path)
  local content = redacted(project, source.text)
  if source.kind == "memory" then
    for _, passage in ipairs(passages.of_memory(content)) do
      add(sql, source, passage)
    end
  else
    add(sql, source, { tier = "notes", text = content })
  end
  sql("INSERT INTO sources (key, stamp) VALUES (?, ?)", source.path, source.stamp)
end

---A digest of the bytes just before `offset`, which an append leaves as they are.
---@param path string
---@param offset integer
---@return string
local function seal_of(path, offset)
  local size = math.min(offset, SEAL_BYTES)
  return digest.sha256(fs.read_part(path, offset - size, size) or "")
end

---@param source Source
---@param row table what the index knows of it
---@return boolean
local function has_only_grown(source, row)
  return row.identity == source.identity
    and not row.problem
    and source.size > row.offset
    and row.seal == seal_of(source.path, row.offset)
end

---@param project Project
---@param sql Sql
---@param source Source
---@param row table is moved on
---@param deadline number
---@return boolean finished
---@return string? problem why the rest of the log cannot be read
local function add_messages(project, sql, source, row, deadline)
  local reader <close>, problem =
    log.open(source.path, { offset = row.offset, line = row.line, trail = row.trail })
  if not reader then
    return true, problem
  end
  repeat
    local ok, entry = failure.try(reader.next, reader)
    row.offset, row.line = reader:position()
    row.has_turned_back = reader.has_turned_back and 1 or row.has_turned_back
    if not ok then
      return true, entry.message
    elseif not entry then
      return true
    end
    for _, passage in ipairs(passages.of_entry(entry)) do
      passage.text = redacted(project, passage.text)
      add(sql, source, passage)
    end
  until clock.monotonic() > deadline and row.offset < source.size
  return false
end

---What a rewind took back can still be found, and is marked.
---@param sql Sql
---@param source Source a session, indexed to its end
local function mark_abandoned(sql, source)
  local _, header = log.host_of(source.path)
  local range_of = rewinds.lookup(header and rewinds.abandoned(source.path, header) or {})
  local of_source = "SELECT id, line, aside FROM passages WHERE source = ? ORDER BY id"
  for _, passage in ipairs(sql(of_source, source.path)) do
    local range = range_of(passage.line)
    local aside = range and (range.is_repeat and "repeat" or "abandoned")
    if aside ~= passage.aside then
      sql("UPDATE passages SET aside = ? WHERE id = ?", aside, passage.id)
    end
  end
end

---@param project Project
---@param sql Sql
---@param source Source
---@param row table
---@param deadline number
local function index_session(project, sql, source, row, deadline)
  if not has_only_grown(source, row) then
    forget(sql, source.path)
    row = { offset = 0, line = 0 }
  end
  row.trail = json.decode(row.trail or "{}")
  local finished, problem = add_messages(project, sql, source, row, deadline)
  if finished and not problem and row.has_turned_back then
    mark_abandoned(sql, source)
    row.has_turned_back = nil
  end
  sql(
    [[INSERT OR REPLACE INTO sources
      (key, stamp, problem, identity, offset, line, seal, trail, has_turned_back)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)]],
    source.path,
    finished and source.stamp or nil,
    problem,
    source.identity,
    row.offset,
    row.line,
    seal_of(source.path, row.offset),
    json.encode(json.object(row.trail)),
    row.has_turned_back
  )
end

---The words of deleted rows stay in the file until their segments are merged.
---@param sql Sql
---@param keys string[]
local function erase(sql, keys)
  local tiers = {}
  for _, key in ipairs(keys) do
    for _, row in ipairs(sql("SELECT DISTINCT tier FROM passages WHERE source = ?", key)) do
      tiers[row.tier] = true
    end
    forget(sql, key)
  end
  for tier in pairs(tiers) do
    sql(("INSERT INTO %s (%s) VALUES ('optimize')"):format(tier, tier))
  end
end

---@param project Project
---@param sql Sql
---@param deadline number
---@return IndexLag left
local function work_until(project, sql, deadline)
  sql("BEGIN IMMEDIATE")
  local current = sources.list(project)
  local lag = sources.lag(project, sql, current)
  if #lag.gone > 0 then
    index_files.remove_others(project.cache_dir, database.path(project))
  end
  erase(sql, lag.gone)
  for _, source in ipairs(lag.stale) do
    if source.text then
      index_document(project, sql, source)
    else
      local row = sql("SELECT * FROM sources WHERE key = ?", source.path)[1]
      index_session(project, sql, source, row or {}, deadline)
    end
    if clock.monotonic() > deadline then
      break
    end
  end
  lag = sources.lag(project, sql, current)
  sql("COMMIT")
  return lag
end

---Works for about `budget_ms`, in one transaction.
---@param project Project
---@param budget_ms number
---@return integer remaining how many sources are still behind
---@return integer bytes how much of them
function indexer.advance(project, budget_ms)
  local deadline ---@type number?
  local left = database.use(project, function(sql)
    local lag = sources.lag(project, sql, sources.list(project))
    local crowded_out = deadline and clock.monotonic() > deadline -- by another process at work
    if crowded_out or #lag.stale + #lag.gone == 0 then
      return lag
    end
    deadline = deadline or clock.monotonic() + budget_ms
    return work_until(project, sql, deadline)
  end)
  return #left.stale + #left.gone, left.bytes
end

return indexer
