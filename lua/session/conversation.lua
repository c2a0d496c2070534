-- A session's conversation cursor: the one reader of its host's log, a page at a time.
-- Whoever reads first brings the new messages for every follower, so they leave the host once.
-- A follower keeps only a bookmark. If that is behind what was kept for it, the host replays.
local async = require("base.async")
local bookmark = require("session.bookmark")
local failure = require("base.failure")
local pairing = require("hosts.pairing")
local tables = require("base.tables")

---A feature that takes in each of a session's own messages once.
---@class Follower
---@field wants async fun(session: Session): boolean whether to keep messages for it when others read
---@field bookmark async fun(session: Session): Bookmark as it has stored it
---@field relocate async fun(session: Session, lost: Bookmark, found: Bookmark) stores that instead
---@field store async fun(session: Session, entries: ConversationEntry[]) and moves its bookmark past them

---All of the session's own messages from one position up to another.
---@class Inbox
---@field from integer
---@field upto integer the first position that it does not cover
---@field entries ConversationEntry[]
---@field bytes integer

---@class Following
---@field in_turn async fun(action: function, ...): ... or every turn would add a job that waits for a lock
---@field inbox Inbox
---@field is_aligned? boolean the follower's bookmark is known to fit the host's log

---@class Cursor
---@field followings table<Follower, Following>
---@field edition integer that of the log, as the inboxes and alignments know it
---@field latest_read? Future settles when the read that began last is over

local conversation = {}

local MAX_INBOX_BYTES = 1024 * 1024
local EARLIER_READ_WAIT_MS = 1000 -- one reader's long replay must not hold up another

---@type Follower[]
local followers = {}

---@type table<Session, Cursor>
local cursors = setmetatable({}, { __mode = "k" })

---@return Inbox
local function first_inbox()
  return { from = 0, upto = 0, entries = {}, bytes = 0 }
end

---@param session Session
---@return Cursor
local function cursor_of(session)
  if not cursors[session] then
    local followings = {}
    for _, follower in ipairs(followers) do
      followings[follower] = { in_turn = async.queue(), inbox = first_inbox() }
    end
    cursors[session] = { followings = followings, edition = 0 }
  end
  return cursors[session]
end

---@async
---@param session Session
---@param ability "read_log"|"read_messages"|"read_own_messages"
---@param from integer
---@return any page
local function fetch(session, ability, from)
  local read =
    failure.check(session.host[ability], "this host cannot show a session's conversation")
  local page, cursor = read(session.id, from), cursor_of(session)
  if page.edition and page.edition ~= cursor.edition then
    cursor.edition = page.edition
    for _, following in pairs(cursor.followings) do
      following.inbox, following.is_aligned = first_inbox(), false
    end
  end
  return page
end

---@param entries ConversationEntry[]
---@param from integer
---@return ConversationEntry[]
local function entries_from(entries, from)
  local later = {}
  for _, entry in ipairs(entries) do
    if entry.position >= from then
      table.insert(later, entry)
    end
  end
  return later
end

---Adds a stretch of the log to each inbox that it continues and that has room.
---@async
---@param session Session
---@param from integer
---@param upto integer
---@param decode fun(): ConversationEntry[] called only if someone takes them
local function share(session, from, upto, decode)
  local entries
  for _, follower in ipairs(followers) do
    local is_wanted = follower.wants(session) -- first, since it may wait
    local inbox = cursor_of(session).followings[follower].inbox
    if is_wanted and from <= inbox.upto and inbox.upto < upto and inbox.bytes < MAX_INBOX_BYTES then
      entries = entries or decode()
      for _, entry in ipairs(entries_from(entries, inbox.upto)) do
        table.insert(inbox.entries, entry)
        inbox.bytes = inbox.bytes + entry.bytes
      end
      inbox.upto = upto
    end
  end
end

---@param session Session
---@param ability "read_messages"|"read_own_messages"
---@param from integer?
---@return async fun(): any page
local function message_pages(session, ability, from)
  ---@async
  return function()
    if not from then
      return nil
    end
    local page = fetch(session, ability, from)
    from = page.next
    return page
  end
end

---Gives `take` every record as the host logged it, from a position up to the log's end as the
---first page saw it. There is at least one page, which may be empty.
---@async
---@param session Session
---@param from integer
---@param take async fun(page: LogPage): boolean whether to go on
---@return boolean finished false if `take` stopped it
function conversation.read_log(session, from, take)
  local reading, goal = async.future(), math.huge
  cursor_of(session).latest_read = reading
  local _ <close> = async.finally(function()
    reading:settle(true)
  end)
  repeat
    local page = fetch(session, "read_log", from) --[[@as LogPage]]
    if session.host.one_log and page.own_entries then
      -- A record that does not decode is still archived. A follower will meet it and report it.
      failure.try(share, session, from, from + #page.lines, page.own_entries)
    end
    if not take(page) then
      return false
    end
    from, goal = from + #page.lines, math.min(goal, page.total)
  until from >= goal
  return true
end

---Replays all the messages, those that a fork was seeded with too. Decoding so many would hold up
---the loop, so that is left to a job.
---@async
---@param session Session
---@return UndecodedPage[]
function conversation.whole(session)
  local pages = {}
  for page in message_pages(session, "read_messages", 0) do
    table.insert(pages, page)
  end
  return pages
end

---@param pages UndecodedPage[]
---@return ConversationEntry[] entries with their messages paired
function conversation.decode(pages)
  local entries = {}
  for _, page in ipairs(pages) do
    if page.transcript then
      tables.extend(entries, require("hosts.transcript.followed_log").conversation(page.transcript))
    elseif page.lines then
      tables.extend(entries, tables.filter_map(page.lines, (require(page.decoder))))
    end
  end
  pairing.all(tables.pluck(entries, "message"))
  return entries
end

---The host may have renumbered the log since the session was last open.
---@async
---@param session Session
---@param follower Follower
---@return boolean aligned false while there is no log
local function align(session, follower)
  local at = follower.bookmark(session)
  if at.next == 0 then
    return true
  end
  local page = fetch(session, "read_own_messages", at.next - 1)
  if page.is_absent then
    return false
  elseif not bookmark.is_intact(at, page.entries[1]) then
    local found = bookmark.find(at, message_pages(session, "read_own_messages", 0))
    follower.relocate(session, at, found)
  end
  return true
end

---Gives a follower what its inbox holds, together with what the host has beyond that.
---@async
---@param session Session
---@param follower Follower
---@param earlier_read? Future what it brings need not be fetched again
local function catch_up(session, follower, earlier_read)
  local following = cursor_of(session).followings[follower]
  following.is_aligned = following.is_aligned or align(session, follower)
  if not following.is_aligned then
    return
  end
  local unread = follower.bookmark(session).next
  if earlier_read and session.host.one_log then
    earlier_read:wait(EARLIER_READ_WAIT_MS)
  end

  local inbox, from, entries = following.inbox, unread, {}
  if inbox.from <= unread and unread <= inbox.upto then
    from, entries = inbox.upto, entries_from(inbox.entries, unread)
  end
  for page in message_pages(session, "read_own_messages", from) do
    if not following.is_aligned then
      return catch_up(session, follower)
    end
    tables.extend(entries, page.entries)
    if entries[1] then
      unread = entries[#entries].position + 1
    end
    local upto = page.next or page.total
    if upto and session.host.one_log then
      -- If storing fails, the bookmark stays behind this inbox, and the host replays.
      following.inbox = { from = unread, upto = upto, entries = {}, bytes = 0 }
      share(session, from, upto, function()
        return page.entries
      end)
      from = upto
    end
    if entries[1] then
      follower.store(session, entries)
    end
    entries = {}
  end
end

---Call it while the feature loads, before any session is read.
---@param follower Follower
---@return async fun(session: Session) catch_up gives it all that lies past its bookmark, or throws
function conversation.follow(follower)
  table.insert(followers, follower)
  ---@async
  return function(session)
    local cursor = cursor_of(session)
    ---@async
    cursor.followings[follower].in_turn(function()
      cursor.latest_read = async.start(catch_up, session, follower, cursor.latest_read)
      cursor.latest_read:get()
    end)
  end
end

return conversation
