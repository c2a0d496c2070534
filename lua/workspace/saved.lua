-- A session's read files and git position, kept in the state folder for when it is resumed.
-- The file is one line of JSON, and then the contents that it counts in `bytes`, end to end.
local digest = require("core.digest")
local failure = require("base.failure")
local fs = require("base.fs")
local json = require("base.json")
local state = require("project.state")
local tables = require("base.tables")

---@class SavedSession
---@field files { path: string, remote: boolean?, known: Snapshot?, existed: boolean? }[] oldest read first
---@field head? GitHead
---@field reminder? Reminder one that was due and not yet given

local saved = {}

local FORMAT = 1
local KEPT_SESSIONS = 100
local OPTIONS = { private = true }

---@param project Project
---@param session string
---@return string
function saved.path(project, session)
  return ("%s/read-files/%s"):format(project.state_dir, digest.sha256(session):sub(1, 32))
end

---Syncs, so a serving engine does it in a job.
---@param path string
---@param session SavedSession
function saved.write(path, session)
  local files, parts = {}, { "" }
  for index, file in ipairs(session.files) do
    local known = file.known or {}
    files[index] = {
      path = file.path,
      remote = file.remote,
      existed = file.existed,
      version = known.version,
      digest = known.digest,
      bytes = known.content and #known.content,
    }
    parts[#parts + 1] = known.content
  end
  parts[1] = json.encode(tables.merge(session, { format = FORMAT, files = files })) .. "\n"
  failure.check(fs.make_folder(fs.parent(path), OPTIONS))
  failure.check(fs.replace(path, table.concat(parts), OPTIONS))
  state.prune(fs.parent(path), KEPT_SESSIONS)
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

return saved
