-- The state of a project's memory, as data and in words, for every command that shows it.
-- Scripts ask for it often, so what is seldom needed is loaded on use.
local citations = require("memory.citations")
local clock = require("base.clock")
local context = require("memory.context")
local earlier_backlog = require("memory.earlier_backlog")
local gate = require("memory.gate")
local ledger = require("memory.ledger")
local memory = require("memory")
local scopes = require("memory.scopes")
local sharing = require("memory.sharing")
local tables = require("base.tables")
local text = require("base.text")
local waiting = require("memory.waiting")

---@class Overview
---@field state MemoryState
---@field path string
---@field text string
---@field entries { id: string, section: string, text: string, scope: Scope }[]
---@field chars integer
---@field limit integer
---@field left_out? LeftOut[] entries that agents do not get, if the memory is full
---@field scopes { scope: Scope, path: string, entries: integer }[] each file, and how many come from it
---@field unshared integer additions, revisions and retirements that are in force only in this clone
---@field unshared_changes { added: table?, removed: table? }[]
---@field withheld integer entries that MEMORY.md holds, though the team has retired them
---@field untracked? string[] files that should be committed with MEMORY.md
---@field troubles? Finding[]
---@field damaged integer
---@field origin "journal"|"file"|"edit"|"checkout"
---@field kept integer
---@field foreign_journal? boolean
---@field problem? string
---@field remedy? string
---@field stale StaleEntry[]
---@field context { path: string, state: string, problem: string?, findings: Finding[] }
---@field pending integer messages
---@field held integer replies
---@field running boolean
---@field waiting? string why no automatic pass starts
---@field passes { time: string, trigger: PassTrigger, outcome: PassOutcome, detail: string }[]

local overview = {}

local STALE_LISTED = 10

local OUTCOMES = { held = "held for review", unchanged = "nothing new" } -- the others go by name

---@param project Project
---@return Overview
function overview.read(project)
  local found, working = scopes.read(project), context.read(project)
  local entries, unshared, chars = found.entries, sharing.unshared(found), text.length(found.text)
  local left_out = {}
  if chars > project.settings.maxMemoryChars then
    left_out = require("memory.capacity").left_out(project, found.text)
  end
  earlier_backlog.adopt(project)
  local book = ledger.read(project)
  return {
    state = found.state,
    path = found.path,
    text = found.text,
    entries = tables.filter_map(entries, function(entry)
      return { id = entry.id, section = entry.section, text = entry.text, scope = entry.scope }
    end),
    chars = chars,
    limit = project.settings.maxMemoryChars,
    left_out = left_out[1] and left_out,
    scopes = tables.filter_map(found.layers, function(layer)
      return { scope = layer.store.scope, path = memory.path(layer.store), entries = #layer.given }
    end),
    unshared = #unshared,
    unshared_changes = tables.filter_map(unshared, sharing.as_data),
    withheld = #sharing.brought_back(found),
    troubles = found.troubles[1] and found.troubles,
    damaged = found.damaged,
    origin = found.origin,
    kept = found.kept,
    foreign_journal = found.foreign_journal,
    problem = found.problem,
    remedy = found.remedy,
    stale = citations.stale(project, entries, found.paths),
    context = {
      path = context.path(project),
      state = working.state,
      problem = working.problem,
      findings = context.findings(project),
    },
    pending = waiting.count(project),
    held = #book.held,
    running = ledger.is_running(book),
    waiting = not project.settings.autoConsolidate and "autoConsolidate is off"
      or gate.closed(project, book),
    passes = tables.filter_map(book.passes, function(record)
      local shown = tables.merge(record, { time = clock.iso(record.at) })
      shown.at = nil
      return shown
    end),
  }
end

---With what takes a read of git's index, which is slow in a large repository.
---@param project Project
---@return Overview
function overview.read_all(project)
  local seen, untracked = overview.read(project), require("memory.merging").left_untracked(project)
  seen.untracked = untracked[1] and untracked
  return seen
end

---What is wrong or needs a person, each with what to do.
---@param seen Overview
---@return Finding[]
function overview.findings(seen)
  local findings = {}
  ---@param kind "problem"|"note"
  ---@param problem string
  ---@param remedy string?
  local function add(kind, problem, remedy)
    table.insert(findings, { problem = problem, remedy = remedy, advice = kind == "note" or nil })
  end
  if seen.state == "unreadable" then
    add("problem", ("Memory is unreadable: %s"):format(seen.problem), seen.remedy)
  elseif seen.problem then
    add("problem", "Nothing new can be remembered: " .. seen.problem, seen.remedy)
  end
  tables.extend(findings, seen.troubles or {})
  if seen.foreign_journal then
    add(
      "note",
      "memory.jsonl may have come from someone else, so what only it holds is not in force",
      "If it is yours, `watchkeep memory log` shows it and `watchkeep memory restore N` brings it back."
    )
  end
  if seen.state == "conflict" then
    local problem = "MEMORY.md has git conflict markers, so agents get only what the journal holds"
    add("problem", problem, "Resolve the conflict; nothing overwrites the file until then.")
  elseif seen.state == "raw" then
    local problem = "MEMORY.md holds a stored raw reply, which is decoded when read"
    add("note", problem, "The next pass backs it up and rewrites it.")
  end
  if seen.damaged > 0 and seen.state ~= "unreadable" then
    local problem = "memory.jsonl has " .. text.count(seen.damaged, "damaged line")
    add("note", problem, "Damaged lines are skipped; mend or delete them to clear this.")
  end
  if seen.left_out then
    local remedy =
      "Run /context-update to have it condensed, forget entries, or raise maxMemoryChars."
    local named = require("memory.capacity").name(seen.left_out)
    add("note", "The memory is full, so agents do not get " .. named, remedy)
  end
  if seen.context.state == "conflict" then
    local problem = "CONTEXT.md has git conflict markers, so agents do not get it"
    add("problem", problem, "Resolve the conflict, or delete the file.")
  end
  tables.extend(findings, seen.context.findings)
  if seen.held > 0 then
    local problem = text.count(seen.held, "reply is", "replies are") .. " held for review"
    add("note", problem, "Run /memory review, or `watchkeep memory review`.")
  end
  return findings
end

---@param seen Overview
---@return string[]
local function scope_lines(seen)
  local lines = {}
  for place, file in ipairs(seen.scopes) do
    if place > 1 and file.entries > 0 then
      table.insert(lines, ("Of those, %d %s, in %s"):format(file.entries, file.scope, file.path))
    end
  end
  if seen.unshared > 0 then
    local count = text.count(seen.unshared, "change is", "changes are")
    table.insert(lines, count .. " unshared. `memory share` puts that in the team's MEMORY.md.")
  end
  if seen.withheld > 0 then
    local said = "MEMORY.md holds %s, which agents do not get. `memory share` takes that out."
    table.insert(lines, said:format(text.count(seen.withheld, "retired entry", "retired entries")))
  end
  if seen.untracked then
    table.insert(lines, require("memory.merging").describe_untracked(seen.untracked) .. ".")
  end
  return lines
end

---@param seen Overview of which the text and the entries are not needed
---@param entry_count integer
---@return string[]
function overview.state_lines(seen, entry_count)
  local entries = text.count(entry_count, "entry", "entries")
  local state = ("%s, %s, %d of %d characters"):format(seen.state, entries, seen.chars, seen.limit)
  local sizeless = { none = "none yet", unreadable = "unreadable" }
  local lines = { seen.path .. ": " .. (sizeless[seen.state] or state) }
  if seen.origin == "edit" then
    lines[2] = "MEMORY.md was edited by hand. The edit is in force, and the next write records it."
  elseif seen.origin == "checkout" then
    local said = "MEMORY.md came from git and was merged by entry, keeping %s never committed."
    lines[2] = said:format(text.count(seen.kept, "entry", "entries"))
  end
  tables.extend(lines, scope_lines(seen))
  for _, finding in ipairs(overview.findings(seen)) do
    table.insert(lines, finding.problem .. ". " .. finding.remedy)
  end
  for _, stale in ipairs(tables.first(seen.stale, STALE_LISTED)) do
    table.insert(
      lines,
      ("Entry %s cites %s, which is gone."):format(stale.id, text.quote(stale.path))
    )
  end
  if #seen.stale > STALE_LISTED then
    table.insert(lines, ("So are %d more cited paths."):format(#seen.stale - STALE_LISTED))
  end
  return lines
end

---@param pass { outcome: PassOutcome, detail: string }
---@return string
function overview.outcome(pass)
  local outcome = OUTCOMES[pass.outcome] or pass.outcome
  return pass.detail == "" and outcome or outcome .. ": " .. pass.detail
end

---@param seen Overview
---@return string[]
function overview.pass_lines(seen)
  local lines = seen.running and { "A pass is running" } or {}
  if seen.pending > 0 then
    table.insert(lines, text.count(seen.pending, "message") .. " pending")
  end
  if seen.waiting then
    table.insert(lines, "No automatic passes: " .. seen.waiting)
  end
  for _, pass in ipairs(seen.passes) do
    table.insert(lines, ("Pass at %s, %s"):format(pass.time, overview.outcome(pass)))
  end
  return lines
end

return overview
