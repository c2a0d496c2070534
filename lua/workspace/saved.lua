-- A session's read files and git position, kept in the state folder for when it is resumed.
-- The file is a row of saves: a whole one, and then what has changed at each later one. A save is a
-- line of JSON, the contents that it counts in `bytes`, and a seal. Release 1.0.0 wrote one, unsealed.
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

---@class SavedFile
---@field path string
---@field remote? boolean
---@field known? Snapshot
---@field seen? Snapshot
---@field existed? boolean
---@field secret? boolean

---@class SavedSession
---@field files SavedFile[] oldest first
---@field forgotten? string[] in a save that is not whole, the paths that are gone
---@field head? GitHead
---@field reminder? Reminder one that was due and not yet given
---@field advised? boolean
---@field guard? table plain JSON; a save that is not whole may leave it out, and the last one stands

local saved = {}

local UNSEALED_FORMAT, FORMAT = 1, 2
-- Where the seal itself starts, and where the first one does: the file's end tells if it is sound.
local SEAL, SEAL_PATTERN, SEAL_BYTES = "\n%012d %012d\n", "^\n(%d+) (%d+)\n$", 27
local SPARE_BYTES = 256 * 1024 -- a file may grow to twice its whole save, and this much more
local KEPT_SESSIONS = 100
local OPTIONS = { private = true }

---@param session Session
---@return string
function saved.path(session)
  local name = digest.sha256(session.id):sub(1, 32)
  return checkout.state_dir(session.root) .. "/read-files/" .. name
end

---@param taken Snapshot
---@param contents string[] gains its content
---@return table
local function pack(taken, contents)
  local content = taken.content
  contents[#contents + 1] = content
  return json.object({
    version = taken.version,
    digest = taken.digest,
    bytes = content and #content,
  })
end

---@param session SavedSession
---@return string save without its seal
local function encode(session)
  local files, parts = {}, { "" }
  for index, file in ipairs(session.files) do
    local entry = pack(file.known or {}, parts)
    entry.path, entry.remote = file.path, file.remote
    entry.existed, entry.secret = file.existed, file.secret
    entry.seen = file.seen and pack(file.seen, parts)
    files[index] = entry
  end
  parts[1] = json.encode(tables.merge(session, { format = FORMAT, files = files })) .. "\n"
  return table.concat(parts)
end

---@param path string
---@param session SavedSession
local function store(path, session)
  local save = encode(session)
  failure.check(fs.make_folder(filepath.parent(path), OPTIONS))
  failure.check(fs.replace(path, save .. SEAL:format(#save, #save), OPTIONS))
end

---@param seal string
---@return number? at, number? whole_bytes
local function unseal(seal)
  local at, whole_bytes = seal:match(SEAL_PATTERN)
  return tonumber(at), tonumber(whole_bytes)
end

---An earlier save may hold the content of a file that has only since turned out to be secret.
---@param file SavedFile
---@return boolean
local function may_have_a_secret_copy(file)
  return file.secret == true and not secret_files.is_secrets_name(file.path)
end

---@param path string
---@param session SavedSession
---@return boolean appended
local function append(path, session)
  local stat = uv.fs_stat(path)
  local at, whole_bytes = unseal(fs.read_end(path, SEAL_BYTES))
  if not (stat and whole_bytes) or at ~= stat.size - SEAL_BYTES then
    return false
  elseif tables.filter(session.files, may_have_a_secret_copy)[1] then
    return false
  end
  local save = encode(session)
  local size = stat.size + #save
  if size + SEAL_BYTES > math.min(2 * whole_bytes + SPARE_BYTES, fs.MAX_BYTES) then
    return false
  end
  failure.check(fs.append(path, save .. SEAL:format(size, whole_bytes), OPTIONS))
  return true
end

---Throws if the save is damaged.
---@param bytes string
---@param at integer where it starts
---@return SavedSession
---@return integer next where the next one starts
local function decode(bytes, at)
  local line_end = assert(bytes:find("\n", at, true))
  local save = json.decode(bytes:sub(at, line_end))
  assert(type(save.head or {}) == "table" and type(save.forgotten or {}) == "table")
  at = line_end + 1

  ---@param entry table
  ---@return Snapshot?
  local function unpack(entry)
    local content = entry.bytes and bytes:sub(at, at + entry.bytes - 1)
    at = at + (entry.bytes or 0)
    local taken = { version = entry.version, digest = entry.digest, content = content }
    return entry.version ~= nil and taken or nil
  end
  for index, entry in ipairs(save.files) do
    assert(type(entry.path) == "string")
    local file =
      { path = entry.path, remote = entry.remote, existed = entry.existed, secret = entry.secret }
    file.known = unpack(entry)
    file.seen = entry.seen and unpack(entry.seen)
    save.files[index] = file
  end
  if save.format == UNSEALED_FORMAT then
    assert(at == #bytes + 1)
    return save, at
  end
  assert(save.format == FORMAT and unseal(bytes:sub(at, at + SEAL_BYTES - 1)) == at - 1)
  return save, at + SEAL_BYTES
end

---@param bytes string
---@return SavedSession
local function parse(bytes)
  local last, at = decode(bytes, 1)
  local files, guard = last.files, last.guard
  local latest = tables.by_key(files, "path")
  while at <= #bytes do
    local ok, save, next_at = pcall(decode, bytes, at)
    if not ok then
      break -- a kill cut it short, and those before it stand
    end
    for _, path in ipairs(save.forgotten or {}) do
      latest[path] = nil
    end
    for _, file in ipairs(save.files) do
      files[#files + 1], latest[file.path] = file, file
    end
    last, at, guard = save, next_at, save.guard or guard
  end
  return {
    files = tables.filter(files, function(file)
      return latest[file.path] == file
    end),
    head = last.head,
    reminder = last.reminder,
    advised = last.advised,
    guard = guard,
  }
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
---@param session SavedSession unless `whole`, its files are those that changed since the last save
---@param whole boolean
---@return boolean written false if it takes a whole save
function saved.write(path, session, whole)
  if not whole then
    return append(path, session)
  end
  store(path, session)
  state.prune(filepath.parent(path), KEPT_SESSIONS)
  sweep_once(filepath.parent(path))
  return true
end

return saved
