-- Traces an entry to its source. It blocks.
local archives = require("archive.store")
local document = require("memory.document")
local failure = require("base.failure")
local filepath = require("base.filepath")
local log = require("hosts.log")
local quotation = require("memory.quotation")
local redact = require("redact")
local render = require("session.render")
local scopes = require("memory.scopes")
local sources = require("memory.sources")
local tables = require("base.tables")
local text = require("base.text")
local timeline = require("memory.timeline")

---@class TracedEntry
---@field id string
---@field text string
---@field scope Scope
---@field source TracedSource

---@class TracedSource: EntrySource
---@field log? string the session's archive, from the project's root

local FROM_CONVERSATION = tables.set({ "pass", "review", "tool" })
local BRINGS_BACK = tables.set({ "share", "restore", "worktree", "rotation" })

---For what an earlier release stored, or was learned before the project moved.
---@param seen ScopedMemory
---@param entry Entry
---@return EntrySource
local function from_journal(seen, entry)
  local found, id = { by = "file" }, document.id_of(entry.text)
  for _, change in ipairs(timeline.differences((timeline.read(seen)), 1)) do
    local record = change.record
    local is_own = found.session and record.by == "checkout" -- it went to git and came back
    if document.by_id(change.added)[id] and not (is_own or BRINGS_BACK[record.by]) then
      found = { by = record.by or "file", session = record.session, time = record.ts }
    end
  end
  return found
end

---@param project Project
---@param archive Archive
---@param entry Entry
---@return Quotation?
local function closest_in(project, archive, entry)
  local reader <close> = failure.check(log.open(archive.jsonl))
  local blocks, seen = {}, {}
  for logged in reader.next, reader do
    tables.extend(blocks, { logged.message and render.block(project, logged.message, true, seen) })
  end
  return quotation.finder(project, table.concat(blocks, render.SEPARATOR))(entry.text)
end

---@param project Project
---@param typed string an entry's id
---@return TracedEntry
return function(project, typed)
  local seen = scopes.read(project)
  local entry = scopes.entry_named(seen, typed)
  local source = sources.read(project, entry) or from_journal(seen, entry)
  ---@cast source TracedSource
  local archive = source.session and archives.find(project, source.session)
  if archive then
    source.log = filepath.relative(archive.jsonl, project.root)
    if not source.quotation and FROM_CONVERSATION[source.by] then
      source.quotation = closest_in(project, archive, entry)
    end
  end
  if source.quotation then
    -- The team's patterns may have changed since.
    source.quotation.text = text.collapse(redact.text(project, source.quotation.text))
  end
  return { id = entry.id, text = entry.text, scope = entry.scope, source = source }
end
