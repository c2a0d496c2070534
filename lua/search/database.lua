-- The index's file. It is only a cache: one that is damaged, or that another version or other
-- redaction patterns made, is deleted.
local clock = require("base.clock")
local digest = require("core.digest")
local embedded = require("core.embedded")
local failure = require("base.failure")
local fs = require("base.fs")
local redact = require("redact")
local sqlite = require("core.sqlite")
local state = require("project.state")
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
local OWNER_ONLY = tonumber("600", 8)
local SCHEMA = {
  [[CREATE TABLE IF NOT EXISTS sources (
      key TEXT PRIMARY KEY, stamp TEXT, problem TEXT,
      identity TEXT, offset INTEGER, line INTEGER, seal TEXT)]],
  [[CREATE TABLE IF NOT EXISTS passages (
      id INTEGER PRIMARY KEY, source TEXT NOT NULL, tier TEXT NOT NULL,
      role TEXT, line INTEGER, seq INTEGER, time REAL)]],
  "CREATE INDEX IF NOT EXISTS passages_by_source ON passages (source)",
}
for _, tier in ipairs(database.TIERS) do
  local statement = "CREATE VIRTUAL TABLE IF NOT EXISTS %s USING fts5(text, tokenize = mixed)"
  SCHEMA[#SCHEMA + 1] = statement:format(tier)
end

---@param project Project
---@return string
function database.path(project)
  local maker = embedded.version .. table.concat(SCHEMA) .. redact.fingerprint(project)
  return ("%s/search-%s.db"):format(project.cache_dir, digest.sha256(maker):sub(1, 16))
end

---@param project Project
---@param spared? string the path of an index that stays
local function remove_indexes(project, spared)
  for _, name in ipairs(fs.list(project.cache_dir)) do
    local path = project.cache_dir .. "/" .. name
    if name:find("^search%-") and path:gsub("%.db%-%a+$", ".db") ~= spared then
      fs.remove(path)
    end
  end
end

---@param project Project
---@param path string
---@param sql Sql
local function create(project, path, sql)
  remove_indexes(project, path)
  state.prune(fs.parent(project.cache_dir), PROJECTS_KEPT)
  uv.fs_chmod(path, OWNER_ONLY)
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
    check(fs.make_folder(project.cache_dir, { private = true, unsynced = true }))
    local connection <close> = check(sqlite.open(path, PATIENCE_MS))
    ---@type Sql
    local function sql(statement, ...)
      return check(connection:run(statement, ...))
    end
    sql("PRAGMA synchronous = NORMAL")
    sql("PRAGMA secure_delete = ON")
    if sql("PRAGMA user_version")[1].user_version == 0 then
      create(project, path, sql)
    end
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
      remove_indexes(project)
    elseif code == "BUSY" and clock.monotonic() < deadline then
      uv.sleep(RETRY_AFTER_MS)
    else
      error(result, 0)
    end
  end
end

return database
