-- The conversation that no pass has taken in yet, one file for each session in the state folder.
-- It is a copy, so it outlasts the host and does not depend on the archive. All of this blocks.
local clock = require("base.clock")
local digest = require("core.digest")
local errors = require("project.errors")
local failure = require("base.failure")
local fs = require("base.fs")
local hosts = require("hosts")
local ledger = require("memory.ledger")
local position = require("memory.position")
local redact = require("redact")
local state = require("place.state")
local tables = require("base.tables")
local text = require("base.text")

---@class PendingMessage: Message
---@field seq integer the host's plus the backlog's `shift`; it names the message
---@field time number
---@field round integer the ledger's when it was stored
---@field rejected? string why a reply to it was held, if a person then rejected that

---@class Backlog: Position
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

-- More than a call is shown, so that patterns approved later still find a secret across that cut.
local MAX_MESSAGE_CHARS = 8000
local MAX_SESSION_BYTES = 8 * 1024 * 1024
local MAX_SESSIONS = 200
local FINISHED_SESSIONS_KEPT = 2000
local FAILURES_BEFORE_GIVING_WAY = 3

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
  return ("%s/%s.json"):format(folder_of(project, shelf), digest.sha256(session):sub(1, 24))
end

---@param project Project
---@param session string
---@return Backlog
local function read(project, session)
  for _, shelf in ipairs({ "pending", "finished" }) do
    local path = path_of(project, shelf, session)
    local entry = state.read(path)
    if entry then
      entry.latest = entry.latest or fs.modified_at(path)
      return entry
    end
  end
  return { session = session, next = 0, count = 0, failures = 0, messages = {} }
end

---@param project Project
---@param entry Backlog
local function save(project, entry)
  local pending = path_of(project, "pending", entry.session)
  if entry.messages[1] then
    failure.check(state.write(pending, entry))
  else
    entry.opening = nil -- no conversation outlasts its pass here
    failure.check(state.write(path_of(project, "finished", entry.session), entry))
    failure.check(fs.remove(pending))
    state.prune(folder_of(project, "finished"), FINISHED_SESSIONS_KEPT)
  end
end

---@param project Project
---@param entry Backlog
local function keep_bounded(project, entry)
  local messages, first, bytes = entry.messages, #entry.messages + 1, 0
  while first > 1 and bytes < MAX_SESSION_BYTES do
    first = first - 1
    bytes = bytes + #messages[first].text
  end
  if first > 1 then
    entry.messages = table.move(messages, first, #messages, 1, {})
    local dropped = text.count(first - 1, "message")
    local detail = ("too much is pending; gave up the oldest %s of %s"):format(
      dropped,
      entry.session
    )
    errors.record(project, "memory", detail)
  end
  if #fs.list(folder_of(project, "pending")) > MAX_SESSIONS then
    state.prune(folder_of(project, "pending"), MAX_SESSIONS)
    errors.record(project, "memory", "too many sessions are pending; gave up the oldest")
  end
end

---@param project Project
---@param session string
---@return Position
function backlog.position(project, session)
  local entry = read(project, session)
  return { next = entry.next, mark = entry.mark }
end

---Takes up the numbering that the host's log has now.
---@param project Project
---@param session string
---@param landmarks Landmark[]
function backlog.relocate(project, session, landmarks)
  local _ <close> = ledger.lock(project)
  local entry = read(project, session)
  local found = position.relocate(entry, landmarks)
  entry.shift = (entry.shift or 0) + entry.next - found.next
  entry.next, entry.count, entry.mark = found.next, found.count, nil
  save(project, entry)
end

---@param project Project
---@param message Message?
---@return table? stored
local function to_store(project, message)
  if not message or message.role == "handoff" then
    return nil
  end
  return {
    role = message.role,
    text = text.head(redact.text(project, text.trim(message.text)), MAX_MESSAGE_CHARS),
    calls = tables.map(message.calls, function(call)
      return { name = call.name }
    end),
    time = message.time or clock.now(),
  }
end

---Events that were added before are passed over.
---@param project Project
---@param session string
---@param lines string[] events as JSON, oldest first
function backlog.add(project, session, lines)
  local events, messages = tables.map(lines, position.decode), {}
  for index, event in ipairs(events) do
    messages[index] = to_store(project, hosts.message(event))
  end
  local _ <close> = ledger.lock(project)
  local entry, round = read(project, session), ledger.read(project).round
  for index, event in ipairs(events) do
    if event.seq >= entry.next then
      position.advance(entry, event, lines[index])
      local message = messages[index]
      if message then
        message.seq, message.round = event.seq + (entry.shift or 0), round
        table.insert(entry.messages, message)
        entry.opening = entry.opening or (message.role == "user" and message.text or nil)
      end
    end
  end
  keep_bounded(project, entry)
  save(project, entry)
end

---Changes or removes some of a session's messages. The caller holds the ledger's lock.
---@param project Project
---@param session string
---@param seqs integer[]
---@param change fun(message: PendingMessage): PendingMessage? nil removes it
function backlog.amend(project, session, seqs, change)
  local entry, named = read(project, session), tables.set(seqs)
  entry.failures = 0
  entry.messages = tables.map(entry.messages, function(message)
    if named[message.seq] then
      return change(message)
    end
    return message
  end)
  save(project, entry)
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
  local entry = read(project, session)
  entry.failures = entry.failures + 1
  save(project, entry)
end

---@param entry Backlog
---@return number
function backlog.newest(entry)
  return entry.messages[#entry.messages].time
end

---Oldest first, except that a session which keeps failing must not hold up the others.
---@param project Project
---@param wanted fun(message: PendingMessage, session: string): boolean
---@return Backlog[] sessions each with its wanted messages, and at least one
function backlog.list(project, wanted)
  local folder = folder_of(project, "pending")
  ---@type Backlog[]
  local entries = tables.map(fs.list(folder), function(name)
    local entry = name:find("%.json$") and state.read(folder .. "/" .. name)
    if not entry then
      return nil
    end
    entry.messages = tables.map(entry.messages, function(message)
      return wanted(message, entry.session) and message or nil
    end)
    return entry.messages[1] and entry
  end)
  table.sort(entries, function(a, b)
    local a_yields = a.failures >= FAILURES_BEFORE_GIVING_WAY
    if a_yields ~= (b.failures >= FAILURES_BEFORE_GIVING_WAY) then
      return not a_yields
    end
    return backlog.newest(a) < backlog.newest(b)
  end)
  return entries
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
  local entries = backlog.list(project, function(message, session)
    summary.pending = summary.pending + 1
    return not is_held(message, session)
  end)
  for _, entry in ipairs(entries) do
    local is_own = entry.session == own_session
    summary.ready = summary.ready + #entry.messages
    summary.own = is_own and #entry.messages or summary.own
    for _, message in ipairs(entry.messages) do
      if message.round == book.round then
        summary.failures = 0
        summary.turns = summary.turns + (is_own and message.role == "user" and 1 or 0)
      end
    end
  end
  return summary
end

return backlog
