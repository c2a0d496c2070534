-- The index's database. It is only a cache: one that is damaged, or that other redaction patterns
-- made, is deleted.
local clock = require("base.clock")
local embedded = require("core.embedded")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local index_files = require("search.index_files")
local redact = require("redact")
local sqlite = require("core.sqlite")
local state = require("place.state")
local user = require("place.user")
local uv = require("luv")

---Runs a statement and gives its rows, or throws.
---@alias Sql fun(statement: string, ...: string|number|nil): table[]

local database = {}

---The full-text tables, in the order that their hits are shown: memory and skills, what people and
---the assistant said, and the calls and output of tools.
database.TIERS = { "notes", "talk", "tools" }

local PATIENCE_MS = 250
local GIVE_UP_AFTER_MS = 30000
local RETRY_AFTER_MS = 10
local PROJECTS_KEPT = 20
-- Words are gathered up to this size before they are written. Twice SQLite's own leaves fewer
-- segments to merge, which takes a tenth off the time to build an index.
local PENDING_BYTES = 2 * 1024 * 1024
local SCHEMA = {
  [[CREATE TABLE IF NOT EXISTS sources (
      key TEXT PRIMARY KEY, stamp TEXT, problem TEXT,
      identity TEXT, offset INTEGER, line INTEGER, seal TEXT,
      trail TEXT, has_turned_back INTEGER)]],
  [[CREATE TABLE IF NOT EXISTS passages (
      id INTEGER PRIMARY KEY, source TEXT NOT NULL, tier TEXT NOT NULL,
      role TEXT, line INTEGER, seq INTEGER, time REAL, aside TEXT)]],
  "CREATE INDEX IF NOT EXISTS passages_by_source ON passages (source)",
}
for _, tier in ipairs(database.TIERS) do
  local create = "CREATE VIRTUAL TABLE IF NOT EXISTS %s USING fts5(text, tokenize = mixed)"
  local tune = "INSERT INTO %s (%s, rank) VALUES ('hashsize', %d)"
  table.insert(SCHEMA, create:format(tier))
  table.insert(SCHEMA, tune:format(tier, tier, PENDING_BYTES))
end

---@param project Project
---@return string
function database.path(project)
  local maker = embedded.version .. table.concat(SCHEMA)
  return index_files.path(project.cache_dir, maker, redact.fingerprint(project))
end

---@param project Project
---@param path string
---@param sql Sql
local function create(project, path, sql)
  index_files.remove_if_patterns_changed(project.cache_dir, path)
  state.prune(user.project_caches(), PROJECTS_KEPT)
  fs.restrict(path)
  sql("PRAGMA journal_mode = WAL")
  sql("BEGIN IMMEDIATE")
  for _, statement in ipairs(SCHEMA) do
    sql(statement)
  end
  sql("PRAGMA user_version = 1")
  sql("COMMIT")
end

---@param project Project
---@param action fun(sql: Sql): any
---@return boolean ok
---@return any result or the Failure
---@return SqliteCode? code
local function attempt(project, action)
  local path, fault = database.path(project), nil
  local function check(value, message, code)
    if not value then
      fault = code
      failure.raise("cannot use the search index %s: %s", path, message)
    end
    return value
  end
  local ok, result = failure.try(function()
    check(fs.make_folder(filepath.parent(path), { private = true, unsynced = true }))
    local connection <close> = check(sqlite.open(path, PATIENCE_MS))
    index_files.mark_used(project.cache_dir, path)
    ---@type Sql
    local function sql(statement, ...)
      return check(connection:run(statement, ...))
    end
    sql("PRAGMA synchronous = NORMAL")
    sql("PRAGMA secure_delete = ON")
    if sql("PRAGMA user_version")[1].user_version == 0 then
      create(project, path, sql)
    end
    index_files.remove_unused(project.cache_dir, path)
    return action(sql)
  end)
  return ok, result, fault
end

---Calls `action` with the open index. It is called again if another process was in the way, or the
---index proved damaged and has been emptied.
---@generic T
---@param project Project
---@param action fun(sql: Sql): T
---@return T
function database.use(project, action)
  local deadline, emptied = clock.monotonic() + GIVE_UP_AFTER_MS, false
  while true do
    local ok, result, code = attempt(project, action)
    if ok then
      return result
    elseif (code == "CORRUPT" or code == "INVALID") and not emptied then
      emptied = true
      index_files.remove(database.path(project))
    elseif code == "BUSY" and clock.monotonic() < deadline then
      uv.sleep(RETRY_AFTER_MS)
    else
      error(result, 0)
    end
  end
end

return database
