-- Copies a session's new conversation from the host to the backlog.
local async = require("base.async")
local failure = require("base.failure")
local job = require("base.job")
local json = require("base.json")
local position = require("memory.position")
local tables = require("base.tables")

local BACKLOG = "memory.backlog"
local HOST_TIMEOUT_MS = 60000

---@class Collector
---@field in_turn async fun(action: function, ...): ...
---@field aligned? boolean the stored position is known to fit the host's log

---@type table<Session, Collector>
local collectors = setmetatable({}, { __mode = "k" })

---@async
---@param session Session
---@param from integer
---@return { events: string[], next: integer? }
local function fetch(session, from)
  local page, problem = session.client:request(
    "memory/conversation",
    { session = session.id, from = from },
    HOST_TIMEOUT_MS
  )
  page = failure.check(page, "cannot get the session's conversation: " .. tostring(problem))
  failure.check(
    json.is_list(page.events) and (not page.next or (math.tointeger(page.next) or 0) > from),
    "memory/conversation must answer with events and, if there are more, a later seq as next"
  )
  return page
end

---@async
---@param session Session
---@param from integer?
---@param take async fun(lines: string[])
local function each_page(session, from, take)
  while from do
    local page = fetch(session, from)
    if page.events[1] then
      take(page.events)
    end
    from = page.next
  end
end

---The host may have migrated the log since the session was last open.
---@async
---@param project Project
---@param session Session
local function align(project, session)
  local at = job.run(BACKLOG, "position", project, session.id)
  if at.next == 0 or position.is_intact(at, fetch(session, at.next - 1).events[1]) then
    return
  end
  local landmarks = {}
  ---@async
  each_page(session, 0, function(lines)
    tables.extend(landmarks, job.run("memory.position", "landmarks", lines))
  end)
  job.run(BACKLOG, "relocate", project, session.id, landmarks)
end

---@async
---@param session Session
---@param collector Collector
local function copy(session, collector)
  local project = session:project()
  if not collector.aligned then
    align(project, session)
    collector.aligned = true
  end
  ---@async
  each_page(session, job.run(BACKLOG, "position", project, session.id).next, function(lines)
    job.run(BACKLOG, "add", project, session.id, lines)
  end)
end

---One copy at a time, or every turn would add a thread to those waiting for a lock.
---@async
---@param session Session
return function(session)
  local collector = collectors[session] or { in_turn = async.queue() }
  collectors[session] = collector
  collector.in_turn(copy, session, collector)
end
