-- Archives the sessions that a host is running. The engine keeps the cursor and asks the host for
-- the events past it, a batch at a time, so a turn costs what the turn holds, no one message is
-- large, and a new engine needs nothing from the old one.
local async = require("base.async")
local clock = require("base.clock")
local draft = require("archive.draft")
local errors = require("project.errors")
local failure = require("base.failure")
local fs = require("base.fs")
local header = require("archive.header")
local index = require("archive.index")
local job = require("base.job")
local json = require("base.json")
local store = require("archive.store")
local tables = require("base.tables")
local title = require("archive.title")

---A JSONL, or its draft, as this process left it.
---@class LogCursor
---@field path string
---@field stamp? string
---@field events integer

---@class LiveArchive
---@field in_turn async fun(action: async fun(...): any, ...): ... keeps writes from interleaving
---@field archive? Archive
---@field log? LogCursor
---@field page? Page
---@field page_is_behind? boolean

---@class EventBatch
---@field header table
---@field events string[]
---@field total integer

local live = {}

local WRITER = "archive.writer"
local HOST_TIMEOUT_MS = 60000

---@type table<Session, LiveArchive>
local states = setmetatable({}, { __mode = "k" })

---@type table<string, table<string, IndexEntry>> lines still to be written, by root and safe id
local unlisted = {}
local in_index_turn = async.queue()

---@async
---@param session Session
---@param from integer
---@return EventBatch
local function fetch(session, from)
  local batch, problem =
    session.client:request("host/events", { session = session.id, from = from }, HOST_TIMEOUT_MS)
  failure.check(batch, "cannot get the session's events: " .. tostring(problem))
  ---@cast batch EventBatch
  local sound = type(batch.header) == "table"
    and math.type(batch.total) == "integer"
    and json.is_list(batch.events)
  for _, event in ipairs(sound and batch.events or {}) do
    sound = sound
      and type(event) == "string"
      and event:byte() == ("{"):byte()
      and not event:find("\n", 1, true)
  end
  failure.check(
    sound and (#batch.events > 0 or from >= batch.total),
    "host/events must answer with a header, a total and the next events, each one line of JSON"
  )
  return batch
end

---Appends `batch` and those after it, up to the end of the session as `batch` saw it.
---@async
---@param session Session
---@param log LogCursor
---@param batch EventBatch
---@return boolean intact false if someone else has touched the file
local function append_from(session, log, batch)
  local goal = batch.total
  while true do
    local lines = table.concat(batch.events, "\n") .. (#batch.events > 0 and "\n" or "")
    log.stamp = job.run(WRITER, "append", log.path, log.stamp, lines)
    log.events = log.events + #batch.events
    if not log.stamp or log.events >= math.min(goal, batch.total) then
      return log.stamp ~= nil
    end
    batch = fetch(session, log.events)
  end
end

---@async
---@param project Project
---@param session Session
---@param archive Archive
---@return LogCursor
local function rebuild(project, session, archive)
  local batch = fetch(session, 0)
  local path, stamp =
    job.run(WRITER, "begin_log", project, archive, header.render(session.id, batch.header))
  local log = { path = path, stamp = stamp, events = 0 }
  local ok, result = failure.try(function()
    failure.check(append_from(session, log, batch), path .. " changed while it was being written")
    return job.run(WRITER, "publish_log", archive, path)
  end)
  if not ok then
    draft.discard(path)
    error(result, 0)
  elseif result then
    errors.record(project, "session-log", result)
  end
  log.path = archive.jsonl
  return log
end

---@async
---@param project Project
---@param session Session
---@param state LiveArchive
local function write_log(project, session, state)
  state.archive = state.archive or store.locate(project, session.id)
  local log = state.log
  if log and log.stamp and log.stamp == fs.stamp(log.path) then
    local batch = fetch(session, log.events)
    if batch.total == log.events then
      return
    end
    state.page_is_behind = true
    if batch.total > log.events and append_from(session, log, batch) then
      return
    end
  end
  state.log, state.page, state.page_is_behind = nil, nil, nil
  state.log = rebuild(project, session, state.archive)
  state.page_is_behind = true
end

---A line that could not be written goes along with the project's next one.
---@async
---@param project Project
---@param entry IndexEntry
local function list(project, entry)
  local waiting = unlisted[project.root] or {}
  waiting[entry.id], unlisted[project.root] = entry, waiting
  local entries = tables.map(tables.sorted_keys(waiting), function(id)
    return waiting[id]
  end)
  job.run("archive.index", "update", project, entries)
  unlisted[project.root] = nil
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
  local name = title.of(project, page.progress.clues)
  in_index_turn(list, project, index.entry(archive.id, clock.date(page.header.started), name))
end

---Writes the session's archive now, whatever `archiveEnabled` says. Throws if it cannot.
---@async
---@param session Session
---@param options? { log_only: boolean? } leave session.md and the index for later
---@return Archive
function live.write(session, options)
  local state = states[session] or { in_turn = async.queue() }
  states[session] = state
  return state.in_turn(function()
    local project = session:project()
    write_log(project, session, state)
    if not (options and options.log_only) then
      write_page_and_index(project, state)
    end
    return state.archive
  end)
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
    local is_ours = log and log.stamp == fs.stamp(log.path)
    if state.page_is_behind and is_ours and project.settings.archiveEnabled then
      write_page_and_index(project, state)
    end
  end)
end

return live
