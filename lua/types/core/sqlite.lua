---@meta core.sqlite

---SQLite, with the FTS5 tokenizer `mixed`. It blocks: use it from a job or a command.
local sqlite = {}

---@alias SqliteCode
---| "BUSY" # another connection kept its lock for too long
---| "CORRUPT" # the file is damaged, or no database
---| "INVALID" # the statement does not fit what the database holds
---| "SYSTEM" # a full disk, a missing permission and the like

---@class Database
local Database = {}

---Runs one statement, which stays prepared for the next time.
---@param sql string
---@param ... string|number|nil one for each parameter
---@return table[]? rows each by column name, without the nulls
---@return string? message
---@return SqliteCode? code
function Database:run(sql, ...) end

---Rolls back an open transaction. Closing or collecting the object does the same.
function Database:close() end

---Creates the file if need be.
---@param path string
---@param patience_ms integer how long a statement waits for another connection's lock
---@return Database? database
---@return string? message
---@return SqliteCode? code
function sqlite.open(path, patience_ms) end

return sqlite
