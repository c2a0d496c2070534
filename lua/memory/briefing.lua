-- What an agent is given: memory and context once, then only what changes in the memory.
local async = require("base.async")
local failure = require("base.failure")
local first_request = require("memory.first_request")
local job = require("base.job")
local private = require("place.private")
local scopes = require("memory.scopes")
local statements = require("memory.statements")
local tables = require("base.tables")
local text = require("base.text")

local briefing = {}

-- A migration that waits for a lock must not hold up the first request.
local MIGRATION_WAIT_MS = 1000
local SEPARATOR = "\n\n"

---Differs whenever the memory or the statements may have changed. It costs only `stat` calls.
---@param project Project
---@return string
function briefing.version(project)
  return scopes.version(project) .. (statements.version(project) or "")
end

---@async
---@param session Session
---@param listener { heard: string[]?, is_opening: boolean, inherited: string?, max_chars: integer?, window: integer? }
---@return { text: string, heard: string[], version: string }
---@return boolean is_complete
local function word_statements(session, listener)
  local project, heard = session:project(), listener.heard or {}
  -- Taken before anything is read, so that a write in between shows at the next step.
  local nothing = { text = "", heard = heard, version = briefing.version(project) }
  if not (statements.version(project) and (listener.is_opening or heard[1])) then
    return nothing, true
  end
  listener = tables.merge(listener, { session = session.id, heard = heard })
  local said, is_complete = job.run_ahead("memory.briefing_statements", "next", project, listener)
  return tables.merge(nothing, said), is_complete
end

---@async
---@param session Session
---@param module string
---@param name string
---@param ... any what that function takes after the project
---@return table
local function word(session, module, name, ...)
  return job.run_ahead(module, name, session:project(), ...)
end

---@param session Session
---@param is_offered boolean? its host offers project_memory
---@return Briefed
local function briefed(session, is_offered)
  local has_tool = is_offered and not private.is_private(session.id)
  return { session = session.id, has_tool = has_tool or nil }
end

---@param first string
---@param second string
---@return string
local function joined(first, second)
  if first == "" or second == "" then
    return first .. second
  end
  return first .. SEPARATOR .. second
end

---@param window integer?
---@return integer?
local function checked(window)
  if window and window < 1 then
    failure.usage("window must be a positive number of tokens")
  end
  return window
end

---@async
---@param session Session
---@param updates integer messages about changes that the session has had, which this overrules
---@param window integer? tokens of the agent's context window
---@param has_tool boolean? its host offers project_memory
---@return { sections: { memory: string, context: string }, known: string, version: string, heard: string[] }
function briefing.whole(session, updates, window, has_tool)
  async.start(session.prepare_files, session):wait(MIGRATION_WAIT_MS)
  -- First, so that what a pass takes in meanwhile is in one part or the other.
  local said = word_statements(session, { is_opening = true, window = checked(window) })
  local whole = word(
    session,
    "memory.briefing_text",
    "whole",
    updates,
    checked(window),
    briefed(session, has_tool)
  )
  whole.sections.memory = joined(whole.sections.memory, said.text)
  return tables.merge(whole, { heard = said.heard, version = said.version })
end

---@async
---@param session Session
---@param known string the memory as the session has been told it
---@param window integer? tokens of the agent's context window
---@param heard string[]? the statements that it has been given
---@return { known: string, version: string, notice: string?, summary: string?, heard: string[] }
function briefing.changes(session, known, window, heard)
  local said = word_statements(session, { heard = heard, is_opening = false })
  local changes =
    word(session, "memory.briefing_text", "changes", known, checked(window), briefed(session))
  if said.text ~= "" then
    changes.notice = joined(changes.notice or "", said.text)
    changes.summary = changes.summary or "Project memory: a rule was corrected"
  end
  return tables.merge(changes, { heard = said.heard, version = said.version })
end

---@async
---@param session Session one with hooks
---@param sure KnownMemory? nil if there is no record of it
---@param inherited string what hooks have told it all the same
---@param max_chars integer
---@return { text: string, progress: Progress, is_complete: boolean, version: string, heard: string[] }
function briefing.part(session, sure, inherited, max_chars)
  local progress = sure and sure.progress
  if not progress then
    async.start(session.prepare_files, session):wait(MIGRATION_WAIT_MS)
  end
  local said, has_all = word_statements(session, {
    heard = sure and sure.heard,
    is_opening = not progress or first_request.is_opening(session),
    inherited = inherited,
    max_chars = max_chars - #SEPARATOR,
  })
  if said.text ~= "" then
    max_chars = max_chars - text.length(SEPARATOR .. said.text)
  end
  local reader = briefed(session, true) -- `install` adds the hooks and the MCP server together
  local part =
    word(session, "memory.briefing_parts", "next", progress, inherited, max_chars, reader)
  part.text, part.is_complete = joined(part.text, said.text), part.is_complete and has_all
  return tables.merge(part, { heard = said.heard, version = said.version })
end

return briefing
