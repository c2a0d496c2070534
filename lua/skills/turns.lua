-- Follows sessions: counts what makes the next skills pass due, and the skills that they use.
local bookmark = require("session.bookmark")
local conversation = require("session.conversation")
local events = require("session.events")
local failure = require("base.failure")
local filepath = require("base.filepath")
local hosts = require("hosts")
local job = require("base.job")
local library = require("skills.library")
local log = require("base.log")
local private = require("place.private")
local progress = require("skills.progress")
local state = require("place.state")
local tables = require("base.tables")
local uses = require("skills.uses")

local turns = {}

local BOOKMARKS_KEPT = 2000

---@type table<Session, true> those that have been counted for the skills that they had
local counted = setmetatable({}, { __mode = "k" })

---@param session Session
---@return boolean
local function is_private(session)
  return private.is_private(session.id)
end

---@param session Session
---@param messages Message[]
local function add_turns(session, messages)
  if session.subagent or is_private(session) then
    return
  end
  local from_people, ran_command = 0, false
  for _, message in ipairs(messages) do
    from_people = from_people + (message.role == "user" and 1 or 0)
    for _, call in ipairs(message.calls) do
      ran_command = ran_command or call.kind == "shell"
    end
  end
  progress.add_turns(session:project(), from_people)
  if ran_command then
    progress.note_commands(session:project())
  end
end

---What a subagent uses counts for its parent.
---@async
---@param session Session
---@param messages Message[]
local function add_uses(session, messages)
  local signs = uses.signs_in(messages, session.client.host_name, filepath.native(session.cwd))
  local has_signs = signs.names[1] or signs.paths[1] or signs.commands[1]
  local is_first = messages[1] and not (counted[session] or session.subagent)
  if (has_signs or is_first) and not is_private(session) then
    local project, parent =
      session:project(), session.parent and session.parent.id or session.parent_id
    counted[session] = true
    if library.count_skills(project) > 0 then
      job.run("skills.uses", "count", project, parent or session.id, signs, not session.subagent)
    end
  end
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
  ---@async
  store = function(session, entries)
    local at, path, messages, live = read_bookmark(session), bookmark_path(session), {}, {}
    if at.next == 0 then
      state.prune(filepath.parent(path), BOOKMARKS_KEPT)
    end
    for _, entry in ipairs(entries) do
      bookmark.advance(at, entry)
      if entry.message then
        table.insert(messages, entry.message)
      end
      -- An older message had its chance when it was sent, perhaps with no bookmark kept.
      if entry.is_live and entry.message then
        table.insert(live, entry.message)
      end
    end
    state.note(path, at)
    add_turns(session, live)
    add_uses(session, messages)
  end,
})

---Counts what the session's log has gained. After a failure the next count makes up for it.
---@async
---@param session Session
function turns.count_new(session)
  local has_nothing_to_count = session.subagent and library.count_skills(session:project()) == 0
  if session.host.one_log and not has_nothing_to_count then
    local ok, problem = failure.try(catch_up, session)
    if not ok then
      log.warn("cannot count the messages of %s: %s", session.id, problem)
    end
  end
end

---For a host that sends the new records itself.
---@async
---@param session Session
---@param records any[]
function turns.count_given(session, records)
  local messages = tables.filter_map(records, hosts.message)
  add_turns(session, messages)
  local ok, problem = failure.try(add_uses, session, messages)
  if not ok then
    log.warn("cannot count the skills that %s has used: %s", session.id, problem)
  end
end

return turns
