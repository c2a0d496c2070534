-- Counts the messages that people send in top-level sessions, towards the next skills pass.
local bookmark = require("session.bookmark")
local conversation = require("session.conversation")
local events = require("session.events")
local failure = require("base.failure")
local filepath = require("base.filepath")
local hosts = require("hosts")
local log = require("base.log")
local progress = require("skills.progress")
local state = require("place.state")
local tables = require("base.tables")

local turns = {}

local BOOKMARKS_KEPT = 2000

---@param session Session
---@param messages Message[]
local function add(session, messages)
  local from_people = tables.filter(messages, function(message)
    return message.role == "user" and not session.subagent
  end)
  progress.add_turns(session:project(), #from_people)
end

---@param session Session
---@return string
local function bookmark_path(session)
  return state.keyed_path(session:project().state_dir .. "/skills/counted", session.id, 24)
end

---@param session Session
---@return Bookmark
local function read_bookmark(session)
  return state.read(bookmark_path(session)) or { next = 0, count = 0 }
end

local catch_up = conversation.follow({
  wants = function(session)
    return not session.subagent and events.is_on(session, "skills")
  end,
  bookmark = read_bookmark,
  relocate = function(session, _, found)
    state.note(bookmark_path(session), found)
  end,
  store = function(session, entries)
    local at, path, messages = read_bookmark(session), bookmark_path(session), {}
    if at.next == 0 then
      state.prune(filepath.parent(path), BOOKMARKS_KEPT)
    end
    for _, entry in ipairs(entries) do
      bookmark.advance(at, entry)
      -- An older message had its chance when it was sent, perhaps with no bookmark kept.
      if entry.is_live and entry.message then
        table.insert(messages, entry.message)
      end
    end
    state.note(path, at)
    add(session, messages)
  end,
})

---Counts what the session's log has gained. After a failure the next count makes up for it.
---@async
---@param session Session
function turns.count_new(session)
  if session.host.one_log and not session.subagent then
    local ok, problem = failure.try(catch_up, session)
    if not ok then
      log.warn("cannot count the messages of %s: %s", session.id, problem)
    end
  end
end

---For a host that sends the new records itself.
---@param session Session
---@param records any[]
function turns.count_given(session, records)
  add(session, tables.filter_map(records, hosts.message))
end

return turns
