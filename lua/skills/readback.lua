-- What a skills pass reads of archived sessions: their conversations, and the commands that worked.
-- All that it gives is redacted. It blocks.
local archives = require("archive.store")
local failure = require("base.failure")
local fs = require("base.fs")
local log = require("hosts.log")
local private = require("place.private")
local render = require("session.render")
local steps = require("session.steps")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local uv = require("luv")
local window = require("model.window")

local readback = {}

local COMMAND_MARKUP = 8 -- about, in characters or tokens

---@param project Project
---@param ids string[] as a model wrote them
---@return Archive[] those that are on disk, once each
function readback.archives_of(project, ids)
  local seen = {}
  return tables.filter_map(ids, function(id)
    local archive = archives.find(project, text.trim(id))
    if not archive or seen[archive.id] or private.is_private(archive.id) then
      return nil
    end
    seen[archive.id] = true
    return archive
  end)
end

---Holds little more than the two ends of the log, however long it is.
---@param project Project
---@param archive Archive
---@param by_request boolean
---@return string rendering which may still be over `session_chars`
function readback.conversation(project, archive, by_request)
  local reader <close>, problem = log.open(archive.jsonl)
  if not reader then
    failure.raise("cannot read %s: %s", archive.jsonl, problem)
  end
  ---@cast reader -nil
  local blocks, bytes, max_chars = {}, 0, tuning.skills(project).session_chars
  local seen = {}
  for entry in reader.next, reader do
    local block = entry.message and render.block(project, entry.message, by_request, seen)
    if block then
      table.insert(blocks, block)
      bytes = bytes + #block
    end
    if bytes > 16 * max_chars then
      blocks, bytes =
        { render.shorten(project, table.concat(blocks, render.SEPARATOR), 2 * max_chars) }, 0
    end
  end
  return table.concat(blocks, render.SEPARATOR)
end

---@param project Project
---@param archive Archive
---@param by_request boolean
---@return ShownCommand[] commands in the order of their last runs; none if the log cannot be read
function readback.commands(project, archive, by_request)
  local limits, outcomes = tuning.skills(project), {}
  local unread = (uv.fs_stat(archive.jsonl) or { size = 0 }).size - limits.log_bytes
  local reader <close> =
    log.open(archive.jsonl, unread > 0 and { offset = unread, trail = {} } or nil)
  if not reader then
    return {}
  end
  for entry in reader.next, reader do
    for _, result in ipairs(entry.message and entry.message.results or {}) do
      if result.call and result.call.command then
        local results = { { call = result.call, outcome = result.outcome } }
        table.insert(
          outcomes,
          { role = "tool", text = "", calls = {}, results = results, is_paired = true }
        )
      end
    end
  end
  return tables.filter_map(steps.worked(project, outcomes, by_request), function(run)
    if text.length(run.command) > limits.command_chars then
      return nil
    end
    return { command = run.command, folder = run.folder, has_failed_before = run.has_failed_before }
  end)
end

---@param commands ShownCommand[]
---@param size_of fun(said: string): integer
---@return integer
local function total_size(commands, size_of)
  local total = 0
  for _, run in ipairs(commands) do
    total = total + size_of(run.command .. (run.folder or "")) + COMMAND_MARKUP
  end
  return total
end

---Those that took more than one try are worth the most, and then the latest.
---@param commands ShownCommand[]
---@param room integer
---@param size_of fun(said: string): integer
---@return ShownCommand[] commands as many as fit, in their order
function readback.best(commands, room, size_of)
  local kept = {}
  for _, has_failed_before in ipairs({ true, false }) do
    for position = #commands, 1, -1 do
      local run = commands[position]
      local size = total_size({ run }, size_of)
      if run.has_failed_before == has_failed_before and size <= room then
        kept[run], room = true, room - size
      end
    end
  end
  return tables.filter(commands, function(run)
    return kept[run]
  end)
end

---@param sessions SessionCommands[]
---@return integer
function readback.tokens_of(sessions)
  local total = 0
  for _, session in ipairs(sessions) do
    total = total + total_size(session.commands, text.tokens)
  end
  return total
end

---Sessions share the room evenly.
---@param sessions SessionCommands[]
---@param room integer
---@param size_of fun(said: string): integer
---@return SessionCommands[] sessions with the same places, some perhaps with no command left
function readback.within(sessions, room, size_of)
  local wants = tables.filter_map(sessions, function(session)
    return total_size(session.commands, size_of)
  end)
  local shares, cut = window.share(room, wants), {}
  for position, session in ipairs(sessions) do
    local commands = readback.best(session.commands, shares[position], size_of)
    cut[position] = tables.merge(session, { commands = commands })
  end
  return cut
end

---@param project Project
---@param ids string[] of the sessions to choose from, oldest first
---@param by_request boolean
---@return SessionCommands[] of those that were written to last, in the same order
function readback.latest_commands(project, ids, by_request)
  local limits, listed, written, places =
    tuning.skills(project), readback.archives_of(project, ids), {}, {}
  for position, archive in ipairs(listed) do
    written[archive], places[archive] = fs.modified_at(archive.jsonl) or 0, position
  end
  local by_time = tables.joined(listed, {})
  table.sort(by_time, function(a, b)
    return written[a] < written[b] or written[a] == written[b] and places[a] < places[b]
  end)
  local is_latest = tables.set(tables.last(by_time, limits.command_sessions))
  local sessions = tables.filter_map(listed, function(archive)
    if not is_latest[archive] then
      return nil
    end
    return { id = archive.id, commands = readback.commands(project, archive, by_request) }
  end)
  return readback.within(sessions, limits.commands_chars, text.length)
end

return readback
