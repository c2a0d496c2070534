-- The conversation that no pass has taken in yet, one file for each session in the state folder.
-- It is a copy, so it outlasts the host and does not depend on the archive. All of this blocks.
local bookmark = require("session.bookmark")
local errors = require("project.errors")
local failure = require("base.failure")
local fs = require("base.fs")
local json = require("base.json")
local jsonl = require("core.jsonl")
local ledger = require("memory.ledger")
local state = require("place.state")
local tables = require("base.tables")
local text = require("base.text")
local to_store = require("memory.to_store")
local tuning = require("policy.tuning")

---@class PendingMessage: Message
---@field seq integer the host's plus the backlog's `shift`; it names the message
---@field time number
---@field round integer the ledger's when it was stored
---@field rejected? string why a reply to it was held, if a person then rejected that

---@class Backlog: Bookmark
---@field session string
---@field shift? integer keeps the names of messages apart after their log has been renumbered
---@field opening? string the person's first message since it was last empty
---@field failures integer calls that have failed on it in a row
---@field messages PendingMessage[]

---@class BacklogSummary
---@field ledger Ledger
---@field pending integer messages in the project
---@field ready integer those of them that no held reply covers
---@field own integer those of them that are this session's
---@field turns integer the person's among those, since the last pass began
---@field failures integer passes that have failed on just this conversation

local backlog = {}

-- These bound the state folder, and what a pass has to load.
local MAX_SESSION_BYTES = 8 * 1024 * 1024
local MAX_SESSIONS = 200
local FINISHED_SESSIONS_KEPT = 2000

---@param project Project
---@param shelf "pending"|"finished"
---@return string
local function folder_of(project, shelf)
  return ledger.folder(project) .. "/" .. shelf
end

---@param project Project
---@param shelf "pending"|"finished"
---@param session string
---@return string
local function path_of(project, shelf, session)
  return state.keyed_path(folder_of(project, shelf), session, 24)
end

---@param project Project
---@param session string
---@return Backlog
local function read(project, session)
  for _, shelf in ipairs({ "pending", "finished" }) do
    local path = path_of(project, shelf, session)
    local stored = state.read(path)
    if stored then
      stored.latest = stored.latest or fs.modified_at(path)
      return stored
    end
  end
  return { session = session, next = 0, count = 0, failures = 0, messages = {} }
end

---With no model a backlog only grows, and each turn would have to decode more of it.
---@param project Project
---@param session string
---@param room integer bytes; a larger one is decoded all the same
---@return Backlog stored
---@return string? undecoded its messages, which it then lacks, as JSON without the brackets
local function read_lightly(project, session, room)
  local content = fs.read(path_of(project, "pending", session)) or ""
  local list = #content < room and jsonl.locate(content, "messages")[1]
  if list and text.starts_with(list.json, "[{") then
    local after = content:sub(list.offset + #list.json + 1)
    local stored = json.decode(content:sub(1, list.offset) .. "[]" .. after)
    if stored and stored.latest then
      return stored, list.json:sub(2, -2)
    end
  end
  return read(project, session)
end

---@param project Project
---@param stored Backlog
---@param undecoded string the messages before its own
local function save_after(project, stored, undecoded)
  local content = json.encode(stored) .. "\n"
  local opening = jsonl.locate(content, "messages")[1].offset + 1
  local earlier = undecoded .. (stored.messages[1] and "," or "")
  content = content:sub(1, opening) .. earlier .. content:sub(opening + 1)
  local path = path_of(project, "pending", stored.session)
  failure.check(fs.replace(path, content, { private = true }))
end

---@param project Project
---@param stored Backlog
local function save(project, stored)
  local pending = path_of(project, "pending", stored.session)
  if stored.messages[1] then
    failure.check(state.write(pending, stored))
  else
    stored.opening = nil -- no conversation outlasts its pass here
    failure.check(state.write(path_of(project, "finished", stored.session), stored))
    failure.check(fs.remove(pending))
    state.prune(folder_of(project, "finished"), FINISHED_SESSIONS_KEPT)
  end
end

---@param project Project
---@param stored Backlog
local function keep_bounded(project, stored)
  local total, kept, bytes = #stored.messages, 0, 0
  while kept < total and bytes < MAX_SESSION_BYTES do
    bytes = bytes + #stored.messages[total - kept].text
    kept = kept + 1
  end
  if kept < total then
    stored.messages = tables.last(stored.messages, kept)
    local dropped = ("%s of %s"):format(text.count(total - kept, "message"), stored.session)
    errors.record(project, "memory", "too much is pending; gave up the oldest " .. dropped)
  end
  if #fs.list(folder_of(project, "pending")) > MAX_SESSIONS then
    state.prune(folder_of(project, "pending"), MAX_SESSIONS)
    errors.record(project, "memory", "too many sessions are pending; gave up the oldest")
  end
end

---@param project Project
---@param session string
---@return Bookmark
function backlog.bookmark(project, session)
  local stored = read_lightly(project, session, math.maxinteger)
  return { next = stored.next, mark = stored.mark, count = stored.count, latest = stored.latest }
end

---Takes up the numbering that the host's log has now, unless another process has done so.
---@param project Project
---@param session string
---@param lost Bookmark
---@param found Bookmark
function backlog.relocate(project, session, lost, found)
  local _ <close> = ledger.lock(project)
  local stored = read(project, session)
  if stored.next == lost.next then
    stored.shift = (stored.shift or 0) + lost.next - found.next
    stored.next, stored.count, stored.mark = found.next, found.count, found.mark
    save(project, stored)
  end
end

---Entries that were added before are passed over.
---@param project Project
---@param session string
---@param entries ConversationEntry[] oldest first
function backlog.add(project, session, entries)
  local messages, room = {}, MAX_SESSION_BYTES
  for index, entry in ipairs(entries) do
    messages[index] = to_store(project, entry.message)
    room = room - (messages[index] and #messages[index].text or 0)
  end
  local _ <close> = ledger.lock(project)
  local round = ledger.read(project).round
  local stored, undecoded = read_lightly(project, session, room)
  for index, entry in ipairs(entries) do
    if entry.position >= stored.next then
      bookmark.advance(stored, entry)
      local message = messages[index]
      if message then
        message.seq, message.round = entry.position + (stored.shift or 0), round
        table.insert(stored.messages, message)
        if message.role == "user" and not stored.opening then
          stored.opening = message.text
        end
      end
    end
  end
  if undecoded then
    return save_after(project, stored, undecoded)
  end
  keep_bounded(project, stored)
  save(project, stored)
end

---Changes or removes some of a session's messages. The caller holds the ledger's lock.
---@param project Project
---@param session string
---@param seqs integer[]
---@param change fun(message: PendingMessage): PendingMessage? nil removes it
function backlog.amend(project, session, seqs, change)
  local stored, named = read(project, session), tables.set(seqs)
  stored.failures = 0
  stored.messages = tables.filter_map(stored.messages, function(message)
    if named[message.seq] then
      return change(message)
    end
    return message
  end)
  save(project, stored)
end

---Takes out what a call has been shown. The caller holds the ledger's lock.
---@param project Project
---@param excerpt Excerpt
function backlog.remove(project, excerpt)
  backlog.amend(project, excerpt.session, excerpt.seqs, function(message)
    if excerpt.rest and message.seq == excerpt.seqs[#excerpt.seqs] then
      message.text, message.rejected = excerpt.rest, nil
      return message
    end
    return nil
  end)
end

---@param project Project
---@param session string
function backlog.count_failure(project, session)
  local _ <close> = ledger.lock(project)
  local stored = read(project, session)
  stored.failures = stored.failures + 1
  save(project, stored)
end

---@param stored Backlog
---@return number
function backlog.newest(stored)
  return stored.messages[#stored.messages].time
end

---Oldest first, except that a session which keeps failing must not hold up the others.
---@param project Project
---@param wanted fun(message: PendingMessage, session: string): boolean
---@return Backlog[] sessions each with its wanted messages, and at least one
function backlog.list(project, wanted)
  ---@type Backlog[]
  local backlogs = tables.filter_map(fs.paths_in(folder_of(project, "pending")), function(path)
    local stored = path:find("%.json$") and state.read(path)
    if not stored then
      return nil
    end
    stored.messages = tables.filter(stored.messages, function(message)
      return wanted(message, stored.session)
    end)
    return stored.messages[1] and stored
  end)
  local patience = tuning.memory(project).failures_before_giving_way
  table.sort(backlogs, function(a, b)
    local a_yields = a.failures >= patience
    if a_yields ~= (b.failures >= patience) then
      return not a_yields
    end
    return backlog.newest(a) < backlog.newest(b)
  end)
  return backlogs
end

---@param book Ledger
---@return fun(message: PendingMessage, session: string): boolean is_held a held reply covers it
function backlog.held_by(book)
  local covered = {}
  for _, reply in ipairs(book.held) do
    for _, seq in ipairs(reply.seqs) do
      covered[seq .. " " .. reply.session] = true
    end
  end
  return function(message, session)
    return covered[message.seq .. " " .. session] == true
  end
end

---@param project Project
---@param own_session? string
---@return BacklogSummary
function backlog.summary(project, own_session)
  local book = ledger.read(project)
  local summary =
    { ledger = book, pending = 0, ready = 0, own = 0, turns = 0, failures = book.failures }
  local is_held = backlog.held_by(book)
  local backlogs = backlog.list(project, function(message, session)
    summary.pending = summary.pending + 1
    return not is_held(message, session)
  end)
  for _, stored in ipairs(backlogs) do
    local is_own = stored.session == own_session
    summary.ready = summary.ready + #stored.messages
    if is_own then
      summary.own = #stored.messages
    end
    for _, message in ipairs(stored.messages) do
      if message.round == book.round then
        summary.failures = 0
        if is_own and message.role == "user" then
          summary.turns = summary.turns + 1
        end
      end
    end
  end
  return summary
end

return backlog
