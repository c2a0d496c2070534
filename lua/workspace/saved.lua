-- A session's read files and git position, kept in the state folder for when it is resumed.
-- The file is one line of JSON, and then the contents that it counts in `bytes`, end to end.
local checkout = require("place.checkout")
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local json = require("base.json")
local secret_files = require("redact.files")
local snapshot = require("workspace.snapshot")
local state = require("place.state")
local tables = require("base.tables")
local uv = require("luv")

---@alias SavedFile { path: string, remote: boolean?, known: Snapshot?, existed: boolean?, secret: boolean? }

---@class SavedSession
---@field files SavedFile[] oldest read first
---@field head? GitHead
---@field reminder? Reminder one that was due and not yet given

local saved = {}

local FORMAT = 1
local KEPT_SESSIONS = 100
local OPTIONS = { private = true }

---@param session Session
---@return string
function saved.path(session)
  local name = digest.sha256(session.id):sub(1, 32)
  return checkout.state_dir(session.root) .. "/read-files/" .. name
end

---@param path string
---@param session SavedSession
local function store(path, session)
  local files, parts = {}, { "" }
  for index, file in ipairs(session.files) do
    local known = file.known or {}
    files[index] = {
      path = file.path,
      remote = file.remote,
      existed = file.existed,
      secret = file.secret,
      version = known.version,
      digest = known.digest,
      bytes = known.content and #known.content,
    }
    table.insert(parts, known.content or "")
  end
  parts[1] = json.encode(tables.merge(session, { format = FORMAT, files = files })) .. "\n"
  failure.check(fs.make_folder(filepath.parent(path), OPTIONS))
  failure.check(fs.replace(path, table.concat(parts), OPTIONS))
end

---@param bytes string
---@return SavedSession
local function parse(bytes)
  local line, at = bytes:match("^([^\n]*)\n()")
  local header, files = json.decode(line), {}
  assert(header.format == FORMAT and type(header.head or {}) == "table")
  for index, file in ipairs(header.files) do
    assert(type(file.path) == "string")
    local content = file.bytes and bytes:sub(at, at + file.bytes - 1)
    local known = { version = file.version, digest = file.digest, content = content }
    files[index] = {
      path = file.path,
      remote = file.remote,
      existed = file.existed,
      secret = file.secret,
      known = file.version ~= nil and known or nil,
    }
    at = at + (file.bytes or 0)
  end
  assert(at == #bytes + 1)
  return { files = files, head = header.head, reminder = header.reminder }
end

---@param path string
---@return SavedSession? session nil if there is none, or it is damaged
function saved.read(path)
  local ok, session = pcall(parse, fs.read(path) or "")
  return ok and session or nil
end

---Release 1.0.0 kept copies of secrets files too.
---@param path string
local function drop_secret_copies(path)
  local session, stat, dropped = saved.read(path), uv.fs_stat(path), false
  for _, file in ipairs(session and session.files or {}) do
    local content = file.known and file.known.content
    if content and (secret_files.is_secrets_name(file.path) or secret_files.is_key(content)) then
      file.known, file.secret, dropped = snapshot.without_content(file.known), true, true
    end
  end
  if session and stat and dropped then
    store(path, session)
    uv.fs_utime(path, stat.atime.sec, stat.mtime.sec) -- the oldest are pruned first
  end
end

---@param folder string
local function sweep_once(folder)
  local swept = folder .. ".swept"
  if not fs.kind(swept) then
    for _, path in ipairs(fs.paths_in(folder)) do
      drop_secret_copies(path)
    end
    failure.check(fs.replace(swept, "", OPTIONS))
  end
end

---Syncs, so a serving engine does it in a job.
---@param path string
---@param session SavedSession
function saved.write(path, session)
  store(path, session)
  state.prune(filepath.parent(path), KEPT_SESSIONS)
  sweep_once(filepath.parent(path))
end

return saved
