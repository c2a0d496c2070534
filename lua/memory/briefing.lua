-- What an agent is given: memory and context once, then only what changes in the memory.
local async = require("base.async")
local failure = require("base.failure")
local job = require("base.job")
local scopes = require("memory.scopes")
local tables = require("base.tables")

local briefing = {}

-- A migration that waits for a lock must not hold up the first request.
local MIGRATION_WAIT_MS = 1000

briefing.version = scopes.version

---@async
---@param session Session
---@param module string
---@param name string
---@param ... any what that function takes after the project
---@return table
local function word(session, module, name, ...)
  local project = session:project()
  -- Taken before the memory is read, so that a write in between shows at the next step.
  local version = briefing.version(project)
  return tables.merge(job.run_ahead(module, name, project, ...), { version = version })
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
---@return { sections: { memory: string, context: string }, known: string, version: string }
function briefing.whole(session, updates, window)
  async.start(session.prepare_files, session):wait(MIGRATION_WAIT_MS)
  return word(session, "memory.briefing_text", "whole", updates, checked(window))
end

---@async
---@param session Session
---@param known string the memory as the session has been told it
---@param window integer? tokens of the agent's context window
---@return { known: string, version: string, notice: string?, summary: string? }
function briefing.changes(session, known, window)
  return word(session, "memory.briefing_text", "changes", known, checked(window))
end

---@async
---@param session Session one with hooks
---@param progress Progress? nil if there is no record of it
---@param inherited string what hooks have told it all the same
---@param max_chars integer
---@return { text: string, progress: Progress, is_complete: boolean, version: string }
function briefing.part(session, progress, inherited, max_chars)
  if not progress then
    async.start(session.prepare_files, session):wait(MIGRATION_WAIT_MS)
  end
  return word(session, "memory.briefing_parts", "next", progress, inherited, max_chars)
end

return briefing
