-- Each session's record in the backlog: how far it has been read, and the parts that are pending.
-- Replacing the record is what makes a change to its parts count. It blocks.
local failure = require("base.failure")
local fs = require("base.fs")
local parts = require("memory.backlog_parts")
local state = require("place.state")
local tables = require("base.tables")

---@class PendingMessage: Message
---@field seq integer the host's plus the backlog's `shift`; it names the message
---@field time number
---@field round integer the ledger's when it was stored
---@field rejected? string why a reply to it was held, if a person then rejected that
---@field rest? ShownPassage[] all that is left of it, if a call has been shown its start
---@field size? integer about how many bytes of it are shown, if it has calls or results

---@class Backlog: Bookmark
---@field session string
---@field worktree? string the root of the linked worktree where it was said
---@field is_archived? boolean it comes from an archive, and says nothing of the present work
---@field shift? integer keeps the names of messages apart after their log has been renumbered
---@field opening? string the person's first message since it was last empty
---@field open_calls? AwaitedCall[] those that may yet get a result, redacted
---@field task? CarriedTask
---@field failures integer calls that have failed on it in a row
---@field parts Part[] oldest first
---@field messages PendingMessage[] empty; earlier releases kept them all here

local files = {}

local KEY_DIGITS = 24
local FINISHED_SESSIONS_KEPT = 2000

---@param folder string the ledger's
---@param shelf "pending"|"finished"
---@param session string
---@return string
local function path_of(folder, shelf, session)
  return state.keyed_path(folder .. "/" .. shelf, session, KEY_DIGITS)
end

---@param folder string the ledger's
---@param session string
---@return string
function files.parts_folder(folder, session)
  return (state.keyed_path(folder .. "/parts", session, KEY_DIGITS):gsub("%.json$", ""))
end

---@param path string
---@return Backlog?
local function read_record(path)
  local stored = path:find("%.json$") and state.read(path)
  if not (stored and stored.session) then
    return nil
  end
  stored.latest = stored.latest or fs.modified_at(path)
  stored.parts = tables.extend(stored.parts or {}, parts.of(stored.messages or {}))
  stored.messages = {}
  return stored
end

---@param folder string the ledger's
---@param session string
---@return Backlog
function files.read(folder, session)
  return read_record(path_of(folder, "pending", session))
    or read_record(path_of(folder, "finished", session))
    or { session = session, next = 0, count = 0, failures = 0, parts = {}, messages = {} }
end

---@param folder string the ledger's
---@param shelf "pending"|"finished"
---@return Backlog[]
function files.all(folder, shelf)
  return tables.filter_map(fs.paths_in(folder .. "/" .. shelf), read_record)
end

---@param folder string the ledger's
---@return integer
function files.count_pending(folder)
  return #fs.list(folder .. "/pending")
end

---The caller holds the ledger's lock.
---@param folder string the ledger's
---@param stored Backlog
function files.save(folder, stored)
  local pending = path_of(folder, "pending", stored.session)
  local parts_folder = files.parts_folder(folder, stored.session)
  parts.write(parts_folder, stored.parts)
  if stored.parts[1] then
    failure.check(state.write(pending, stored))
  else
    stored.opening = nil
    failure.check(state.write(path_of(folder, "finished", stored.session), stored))
    failure.check(fs.remove(pending))
    state.prune(folder .. "/finished", FINISHED_SESSIONS_KEPT)
  end
  parts.keep_only(parts_folder, stored.parts)
end

return files
