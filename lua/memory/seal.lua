-- Marks on a journal record that nobody elsewhere can make. One depends on the project's folder, so
-- it outlasts a move and the loss of the state folder. The other depends on a key of this user's,
-- so it outlasts a copy.
local digest = require("core.digest")
local state = require("place.state")
local user = require("place.user")
local uv = require("luv")

---@class Seal
---@field folder string
---@field user? string absent if the state folder could not be written

local seal = {}

local DIGITS = 32

---@return string
local function key_path()
  return user.state_dir() .. "/journal-key.json"
end

---@return string?
local function read_key()
  local key = (state.read(key_path()) or {}).key
  if type(key) == "string" then
    return key
  end
  return nil
end

---@return string?
local function make_key()
  local lock <close> = state.lock(key_path())
  if lock and not read_key() then
    state.write(key_path(), { key = digest.uuid() })
  end
  return read_key()
end

---An inode is soon used again, but not with the same birth time. Neither can be set or copied.
---@param project Project
---@return string
local function folder_identity(project)
  local stat = uv.fs_stat(project.root)
  if not stat then
    return digest.uuid()
  end
  return ("%d:%d.%d"):format(stat.ino, stat.birthtime.sec, stat.birthtime.nsec)
end

---@param record JournalRecord
---@return string digest of all that gives the record its effect
local function essence(record)
  local head = ("%s %s %s\n"):format(record.op, record.unrendered, record.staged)
  return digest.sha256(head .. record.text)
end

---@param secret string
---@param sealed string of fixed length
---@return string
local function mark(secret, sealed)
  return digest.sha256(secret .. sealed):sub(1, DIGITS)
end

---@param project Project
---@param record JournalRecord as it will be read back
---@return Seal
function seal.make(project, record)
  local sealed, key = essence(record), read_key() or make_key()
  return { folder = mark(folder_identity(project), sealed), user = key and mark(key, sealed) }
end

---@param project Project
---@param record JournalRecord
---@return boolean
function seal.is_from_this_folder(project, record)
  return record.seal ~= nil
    and record.seal.folder == mark(folder_identity(project), essence(record))
end

---@param record JournalRecord
---@return boolean
function seal.is_from_this_user(record)
  local key = read_key()
  return record.seal ~= nil and key ~= nil and record.seal.user == mark(key, essence(record))
end

return seal
