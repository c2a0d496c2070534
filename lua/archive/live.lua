-- Archives the sessions that a host is running. The JSONL's length is the bookmark, so a turn costs
-- what the turn holds, and a new engine needs nothing from the old one.
local async = require("base.async")
local clock = require("base.clock")
local conversation = require("session.conversation")
local draft = require("archive.draft")
local errors = require("project.errors")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local index = require("archive.index")
local job = require("base.job")
local private = require("place.private")
local store = require("archive.store")
local tables = require("base.tables")
local title = require("archive.title")

---A JSONL, or its draft, as this process left it.
---@class WrittenLog
---@field path string
---@field stamp? string
---@field events integer
---@field edition? integer that of the log which it was made from
---@field title? string the one that the host keeps outside its log

---@class LiveArchive
---@field in_turn async fun(action: async fun(...): any, ...): ... keeps writes from interleaving
---@field archive? Archive
---@field log? WrittenLog
---@field page? Page
---@field page_is_behind? boolean

local live = {}

local WRITER = "archive.writer"

---@type table<Session, LiveArchive>
local states = setmetatable({}, { __mode = "k" })

---@type table<string, table<string, IndexEntry>> lines still to be written, by folder and safe id
local unlisted = {}

---@type table<string, async fun(action: function, ...)> by folder: a locked index holds up no other
local index_turns = {}

---@async
---@param log WrittenLog
---@param lines string[]
---@return boolean intact false if someone else has touched the file
local function append(log, lines)
  if lines[1] then
    log.stamp = job.run(WRITER, "append", log.path, log.stamp, table.concat(lines, "\n") .. "\n")
    log.events = log.events + #lines
  end
  return log.stamp ~= nil
end

---@async
---@param project Project
---@param session Session
---@param archive Archive
---@return WrittenLog? log nil if the host has none
local function rebuild(project, session, archive)
  local log = { events = 0 }
  ---@async
  ---@param page LogPage
  local function write_draft(page)
    if page.is_absent then
      return false
    elseif not log.path then
      log.edition, log.title = page.edition, page.title
      log.path, log.stamp = job.run(WRITER, "begin_log", project, archive, page.header)
    end
    failure.check(page.edition == log.edition, "the transcript changed while it was being read")
    return failure.check(append(log, page.lines), log.path .. " changed while it was being written")
  end
  local _ <close> = async.finally(function()
    draft.discard(log.path)
  end)
  if not conversation.read_log(session, 0, write_draft) then
    return nil
  end
  local stamp, complaint = job.run(WRITER, "publish_log", archive, log.path)
  if complaint then
    errors.record(project, "session-log", complaint)
  end
  return tables.merge(log, { path = archive.jsonl, stamp = stamp })
end

---@async
---@param session Session
---@param archive Archive
---@return WrittenLog? log the JSONL that an earlier engine or an import left, if it can be added to
local function take_over(session, archive)
  local stamp = session.host.count_archived and fs.stamp(archive.jsonl)
  if not stamp then
    return nil
  end
  job.run("archive.store", "prepare", session:project(), archive) -- which refuses a link
  local ok, events, edition = failure.try(session.host.count_archived, session.id, archive.jsonl)
  if not (ok and events) then
    return nil -- a rebuild meets the same problem, and reports it
  end
  return { path = archive.jsonl, stamp = stamp, events = events, edition = edition }
end

---Appends what the session has gained.
---@async
---@param session Session
---@param state LiveArchive
---@return boolean done false if the JSONL is not as we left it, or no longer fits the session
local function extend(session, state)
  local log = state.log
  if not (log and log.stamp and log.stamp == fs.stamp(log.path)) then
    return false
  end
  ---@async
  return conversation.read_log(session, log.events, function(page)
    if page.is_absent then
      return true
    elseif page.edition ~= log.edition then
      return false
    end
    if page.title ~= log.title then
      log.title, state.page_is_behind = page.title, true
    end
    if page.total <= log.events then
      return page.total == log.events
    end
    state.page_is_behind = true
    return append(log, page.lines)
  end)
end

---A line that could not be written goes along with the project's next one.
---@async
---@param project Project
---@param entry IndexEntry
local function list(project, entry)
  local waiting = unlisted[project.logs_dir] or {}
  waiting[entry.id], unlisted[project.logs_dir] = entry, waiting
  local entries = tables.filter_map(tables.sorted_keys(waiting), function(id)
    return fs.kind(filepath.join(project.logs_dir, id)) and waiting[id] -- unless it was erased
  end)
  job.run("archive.index", "update", project, entries)
  unlisted[project.logs_dir] = nil
end

---@async
---@param project Project
---@param state LiveArchive
local function write_page_and_index(project, state)
  local archive, page, complaint = assert(state.archive), state.page, nil
  if state.page_is_behind or not page or page.stamp ~= fs.stamp(archive.markdown) then
    page, complaint = job.run(WRITER, "render", archive, page)
    state.page, state.page_is_behind = page, false
  end
  if complaint then
    errors.record(project, "session-log", complaint)
  end
  local name = title.of(project, tables.merge(page.progress.clues, { given = state.log.title }))
  local entry = index.entry(archive.id, clock.date(page.header.started), name)
  index_turns[project.logs_dir] = index_turns[project.logs_dir] or async.queue()
  index_turns[project.logs_dir](list, project, entry)
end

---@async
---@param project Project
---@param session Session
---@param state LiveArchive
---@param log_only boolean?
---@return Archive?
local function write(project, session, state, log_only)
  -- The folder changes when a worktree loses its main checkout, or finds it again.
  if not (state.archive and filepath.parent(state.archive.folder) == project.logs_dir) then
    state.archive, state.log, state.page = store.locate(project, session.id), nil, nil
  end
  if not state.log then
    state.log = take_over(session, state.archive)
    state.page_is_behind = state.log ~= nil
  end
  if not extend(session, state) then
    state.log, state.page, state.page_is_behind = nil, nil, nil
    state.log = rebuild(project, session, state.archive)
    if not state.log then
      return nil
    end
    state.page_is_behind = true
  end
  if not log_only then
    write_page_and_index(project, state)
  end
  return state.archive
end

---@param session Session
---@return boolean
function live.is_barred(session)
  return session.is_in_private_run or private.is_private(session.id)
end

---Writes the session's archive now, whatever `archiveEnabled` says. Throws if it cannot.
---@async
---@param session Session
---@param log_only? boolean leave session.md and the index for later
---@return Archive? archive nil if the host has logged nothing, or the session is private
function live.write(session, log_only)
  local state = states[session] or { in_turn = async.queue() }
  states[session] = state
  return state.in_turn(function()
    if live.is_barred(session) then
      return nil
    end
    local project = session:project()
    local ok, outcome = failure.try(write, project, session, state, log_only)
    if private.is_private(session.id) then -- it was made so during the write
      job.run("archive.erase", "run", project, session.id)
      return nil
    elseif not ok then
      error(outcome, 0)
    end
    return outcome
  end)
end

---@param session Session
---@return boolean begun a write has been asked for since it was opened
function live.is_begun(session)
  return states[session] ~= nil
end

---@param session Session
---@return boolean behind the JSONL holds what session.md does not
function live.is_page_behind(session)
  return states[session] ~= nil and states[session].page_is_behind == true
end

---Returns once the session's writes that have been asked for so far are done.
---@async
---@param session Session
function live.settled(session)
  local state = states[session]
  if state then
    state.in_turn(function() end)
  end
end

---Completes what the JSONL already holds, asking the host nothing: it may have gone.
---@async
---@param session Session
function live.close(session)
  local state = states[session]
  if not state then
    return
  end
  state.in_turn(function()
    states[session] = nil
    local project, log = session:project(), state.log
    local is_ours = log and log.stamp == fs.stamp(log.path) and not live.is_barred(session)
    if state.page_is_behind and is_ours and project.settings.archiveEnabled then
      write_page_and_index(project, state)
    end
  end)
end

return live
