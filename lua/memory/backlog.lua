-- The conversation that no pass has taken in yet, for all the worktrees of a clone. It is a copy in
-- the state folder, so it outlasts the host, the worktree and the archive. All of this blocks.
local bookmark = require("session.bookmark")
local earlier = require("memory.earlier_backlog")
local errors = require("project.errors")
local files = require("memory.backlog_files")
local ledger = require("memory.ledger")
local parts = require("memory.backlog_parts")
local private = require("place.private")
local statements = require("memory.statements")
local tables = require("base.tables")
local task = require("memory.task")
local text = require("base.text")
local to_store = require("memory.to_store")
local waiting = require("memory.waiting")

---@class BacklogSummary
---@field ledger Ledger
---@field ready integer messages in the clone that no held reply covers
---@field own integer those of them that are this session's
---@field turns integer the person's among those, since the last pass began
---@field rules integer statements among those that read like a standing rule
---@field failures integer passes that have failed on just this conversation

local backlog = {}

-- These bound the state folder.
local MAX_SESSION_BYTES = 8 * 1024 * 1024
local MAX_SESSIONS = 200

---@param project Project
---@param session string
---@return Backlog
local function read(project, session)
  return files.read(ledger.folder(project), session)
end

---@param project Project
---@param stored Backlog
local function save(project, stored)
  files.save(ledger.folder(project), stored)
end

---@param project Project
---@param stored Backlog
local function empty(project, stored)
  statements.drop(project, stored.session, math.mininteger, math.maxinteger)
  stored.parts, stored.task, stored.open_calls = {}, nil, nil
  save(project, stored)
end

---@param project Project
---@param stored Backlog
local function bound_session(project, stored)
  if parts.total(stored.parts, "size") <= MAX_SESSION_BYTES then
    return
  end
  local folder = files.parts_folder(ledger.folder(project), stored.session)
  local before = parts.total(stored.parts, "count")
  stored.parts = parts.last(folder, stored.parts, MAX_SESSION_BYTES)
  local dropped = before - parts.total(stored.parts, "count")
  if dropped > 0 then
    statements.drop(project, stored.session, math.mininteger, stored.parts[1].first - 1)
    local what = ("%s of %s"):format(text.count(dropped, "message"), stored.session)
    errors.record(project, "memory", "too much is pending; gave up the oldest " .. what)
  end
end

---@param project Project
local function bound_sessions(project)
  local folder = ledger.folder(project)
  local all = files.count_pending(folder) > MAX_SESSIONS and files.all(folder, "pending") or {}
  table.sort(all, function(a, b)
    return a.latest < b.latest
  end)
  for index = 1, #all - MAX_SESSIONS do
    empty(project, all[index])
    errors.record(project, "memory", "too many sessions are pending; gave up the oldest")
  end
end

---@param project Project
---@param session string
---@return Bookmark
function backlog.bookmark(project, session)
  earlier.adopt(project)
  local stored = read(project, session)
  return { next = stored.next, mark = stored.mark, count = stored.count, latest = stored.latest }
end

---@param project Project
---@param session string
---@return fun(position: integer): boolean is_unread no pass has taken it in, and no held reply covers it
function backlog.unread(project, session)
  earlier.adopt(project)
  local stored, ready = read(project, session), {}
  if stored.parts[1] then
    for message in waiting.messages(waiting.unheld_of(project, ledger.read(project), stored)) do
      ready[message.seq - (stored.shift or 0)] = true
    end
  end
  return function(position)
    return position >= stored.next or ready[position] == true
  end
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
---@param is_archived? boolean they are from an archive, so they set no context and brief nobody
---@param host? string the name of the one that logged them
function backlog.add(project, session, entries, is_archived, host)
  local messages, in_order = {}, {}
  local before = read(project, session)
  local open_calls = before.open_calls or {}
  for index, entry in ipairs(entries) do
    if entry.position >= before.next then
      messages[index] = to_store(project, entry.message, open_calls)
      tables.extend(in_order, { messages[index] })
    end
  end
  -- Before the lock is taken, since scripts are asked.
  local picked = is_archived and {} or statements.pick(project, session, in_order)

  local _ <close> = ledger.lock(project)
  -- The bookmark still moves then, so this is not learned if the person changes their mind.
  local is_private = private.is_private(session)
  if is_private then
    messages, open_calls = {}, {}
  end
  local round, stored, new, logged = ledger.read(project).round, read(project, session), {}, {}
  for index, entry in ipairs(entries) do
    if entry.position >= stored.next then
      bookmark.advance(stored, entry)
      local seq, message = entry.position + (stored.shift or 0), messages[index]
      if entry.message and not is_private then
        table.insert(logged, { seq = seq, message = entry.message })
      end
      if message then
        message.seq, message.round = seq, round
        table.insert(new, message)
        if message.role == "user" and not stored.opening then
          stored.opening = message.text
        end
      end
    end
  end
  if not is_archived then
    stored.worktree, stored.is_archived = ledger.join(project), nil
    stored.task = task.note(project, stored.task, new)
    task.follow_todos(project, stored.task, host or "", logged)
  elseif not stored.parts[1] then
    stored.is_archived = true
  end
  stored.open_calls = open_calls[1] and open_calls
  parts.append(files.parts_folder(ledger.folder(project), session), stored.parts, new)
  statements.add(project, stored, picked)
  bound_session(project, stored)
  save(project, stored)
  bound_sessions(project)
end

---@param project Project
---@param stored Backlog
---@param seqs integer[]
---@param change fun(message: PendingMessage): PendingMessage? nil removes it
local function amend(project, stored, seqs, change)
  local folder = files.parts_folder(ledger.folder(project), stored.session)
  local named, removed = tables.set(seqs), {}
  ---@param message PendingMessage
  ---@return PendingMessage?
  local function changed(message)
    if not named[message.seq] then
      return message
    end
    local result = change(message)
    removed[message.seq] = result == nil
    return result
  end
  stored.parts = parts.changed(folder, stored.parts, function(part)
    return parts.may_hold(part, seqs)
  end, changed)
  stored.failures = 0
  save(project, stored)
  statements.mark_read(project, stored.session, removed)
end

---Changes or removes some of a session's messages. The caller holds the ledger's lock.
---@param project Project
---@param session string
---@param seqs integer[]
---@param change fun(message: PendingMessage): PendingMessage? nil removes it
function backlog.amend(project, session, seqs, change)
  amend(project, read(project, session), seqs, change)
end

---Takes out what a call has been shown. The caller holds the ledger's lock.
---@param project Project
---@param excerpt Excerpt
---@param has_context? boolean the working context was written from it
function backlog.remove(project, excerpt, has_context)
  local stored, last = read(project, excerpt.session), excerpt.seqs[#excerpt.seqs]
  if has_context and last then
    stored.task = task.reflect(stored.task, last)
  end
  amend(project, stored, excerpt.seqs, function(message)
    if excerpt.rest and message.seq == last then
      local rest = excerpt.rest
      if type(rest) == "string" then
        rest = { { role = message.role, text = rest } }
      end
      local left = { role = message.role, text = "", calls = {}, rest = rest }
      return tables.merge(left, { seq = message.seq, time = message.time, round = message.round })
    end
    return nil
  end)
end

---Gives up a session's pending conversation, and all that was noted of it but the bookmark.
---@param project Project
---@param session string
---@return integer messages
function backlog.erase(project, session)
  if backlog.bookmark(project, session).next == 0 then
    return 0
  end
  local _ <close> = ledger.lock(project)
  local stored = read(project, session)
  local count = parts.total(stored.parts, "count")
  empty(project, stored)
  return count
end

---Stops counting messages that can no longer be read.
---@param project Project
---@param session string
function backlog.recount(project, session)
  local _ <close> = ledger.lock(project)
  local stored = read(project, session)
  local folder, readable, lost = files.parts_folder(ledger.folder(project), session), {}, 0
  for _, part in ipairs(stored.parts) do
    local messages = parts.read(folder, part)
    lost = lost + part.count - #messages
    tables.extend(readable, messages)
  end
  stored.parts = parts.of(readable)
  save(project, stored)
  if lost > 0 then
    local what = ("%s of %s"):format(text.count(lost, "pending message"), session)
    errors.record(project, "memory", what .. " could not be read from the state folder")
  end
end

---@param project Project
---@param session string
function backlog.count_failure(project, session)
  local _ <close> = ledger.lock(project)
  local stored = read(project, session)
  stored.failures = stored.failures + 1
  save(project, stored)
end

---@param project Project
---@param own_session? string
---@return BacklogSummary
function backlog.summary(project, own_session)
  earlier.adopt(project)
  local book = ledger.read(project)
  local summary = { ledger = book, failures = book.failures }
  summary.ready, summary.own, summary.turns, summary.rules = 0, 0, 0, 0
  for _, queue in ipairs(waiting.unheld(project, book)) do
    local is_own = queue.stored.session == own_session
    for _, part in ipairs(queue.parts) do
      summary.ready = summary.ready + part.count
      summary.own = summary.own + (is_own and part.count or 0)
      if part.round == book.round then
        summary.failures = 0
        summary.turns = summary.turns + (is_own and part.turns or 0)
      end
    end
  end
  if own_session and summary.turns > 0 then
    summary.rules = statements.count_rules(project, own_session)
  end
  return summary
end

return backlog
