-- The state of a project's memory, as data and in words, for every command that shows it.
local backlog = require("memory.backlog")
local citations = require("memory.citations")
local clock = require("base.clock")
local context = require("memory.context")
local document = require("memory.document")
local gate = require("memory.gate")
local ledger = require("memory.ledger")
local memory = require("memory")
local tables = require("base.tables")
local text = require("base.text")

---@class Overview
---@field state MemoryState
---@field path string
---@field text string
---@field entries { id: string, section: string, text: string }[]
---@field chars integer
---@field limit integer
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

overview.OUTCOMES = {
  updated = "updated",
  clipped = "clipped",
  held = "held for review",
  unchanged = "nothing new",
  deduplicated = "deduplicated",
  failed = "failed",
  skipped = "skipped",
}

---@param project Project
---@return Overview
function overview.read(project)
  local found, working = memory.read(project), context.read(project)
  local entries, summary = document.entries(found.text), backlog.summary(project)
  local book = summary.ledger
  return {
    state = found.state,
    path = found.path,
    text = found.text,
    entries = tables.map(entries, function(entry)
      return { id = entry.id, section = entry.section, text = entry.text }
    end),
    chars = text.length(found.text),
    limit = project.settings.maxMemoryChars,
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
    pending = summary.pending,
    held = #book.held,
    running = ledger.is_running(book),
    waiting = not project.settings.autoConsolidate and "autoConsolidate is off"
      or gate.closed(project, book),
    passes = tables.map(book.passes, function(record)
      local shown = tables.merge(record, { time = clock.iso(record.at) })
      shown.at = nil
      return shown
    end),
  }
end

---What is wrong or needs a person, each with what to do.
---@param seen Overview
---@return Finding[]
function overview.findings(seen)
  local findings = {}
  ---@param applies any
  ---@param problem string
  ---@param remedy string?
  ---@param advice? boolean
  local function note(applies, problem, remedy, advice)
    findings[#findings + 1] = applies and { problem = problem, remedy = remedy, advice = advice }
      or nil
  end
  note(seen.state == "unreadable", ("Memory is unreadable: %s"):format(seen.problem), seen.remedy)
  note(
    seen.problem and seen.state ~= "unreadable",
    ("Nothing new can be remembered: %s"):format(seen.problem),
    seen.remedy
  )
  note(
    seen.foreign_journal,
    "memory.jsonl may have come from someone else, so what only it holds is not in force",
    "If it is yours, `watchkeep memory log` shows it and `watchkeep memory restore N` brings it back.",
    true
  )
  note(
    seen.state == "conflict",
    "MEMORY.md has git conflict markers, so agents get only what the journal holds",
    "Resolve the conflict; nothing overwrites the file until then."
  )
  note(
    seen.state == "raw",
    "MEMORY.md holds a stored raw reply, which is decoded when read",
    "The next pass backs it up and rewrites it.",
    true
  )
  note(
    seen.damaged > 0 and seen.state ~= "unreadable",
    ("memory.jsonl has %s"):format(text.count(seen.damaged, "damaged line")),
    "Damaged lines are skipped; mend or delete them to clear this.",
    true
  )
  note(
    seen.chars > seen.limit,
    ("Agents get only the first %d characters of the memory"):format(seen.limit),
    "Run /context-update to have it condensed, forget entries, or raise maxMemoryChars.",
    true
  )
  note(
    seen.context.state == "conflict",
    "CONTEXT.md has git conflict markers, so agents do not get it",
    "Resolve the conflict, or delete the file."
  )
  tables.extend(findings, seen.context.findings)
  note(
    seen.held > 0,
    text.count(seen.held, "reply is", "replies are") .. " held for review",
    "Run /memory review, or `watchkeep memory review`.",
    true
  )
  return findings
end

---@param seen Overview
---@return string[]
function overview.state_lines(seen)
  local size = ("%s, %d of %d characters"):format(
    text.count(#seen.entries, "entry", "entries"),
    seen.chars,
    seen.limit
  )
  local words = { none = "none yet", unreadable = "unreadable" }
  local lines = { ("%s: %s"):format(seen.path, words[seen.state] or seen.state .. ", " .. size) }
  if seen.origin == "edit" then
    lines[2] = "MEMORY.md was edited by hand. The edit is in force, and the next write records it."
  elseif seen.origin == "checkout" then
    lines[2] = ("MEMORY.md came from git and was merged by entry, keeping %s never committed."):format(
      text.count(seen.kept, "entry", "entries")
    )
  end
  for _, finding in ipairs(overview.findings(seen)) do
    lines[#lines + 1] = finding.problem .. ". " .. finding.remedy
  end
  for index = 1, math.min(#seen.stale, STALE_LISTED) do
    local stale = seen.stale[index]
    lines[#lines + 1] = ("Entry %s cites %s, which is gone."):format(
      stale.id,
      text.quote(stale.path)
    )
  end
  if #seen.stale > STALE_LISTED then
    lines[#lines + 1] = ("So are %d more cited paths."):format(#seen.stale - STALE_LISTED)
  end
  return lines
end

---@param seen Overview
---@return string[]
function overview.pass_lines(seen)
  local lines = {}
  lines[1] = seen.running and "A pass is running" or nil
  lines[#lines + 1] = seen.pending > 0 and text.count(seen.pending, "message") .. " pending" or nil
  lines[#lines + 1] = seen.waiting and "No automatic passes: " .. seen.waiting
  for _, record in ipairs(seen.passes) do
    local detail = record.detail ~= "" and ": " .. record.detail or ""
    lines[#lines + 1] = ("Pass at %s, %s%s"):format(
      record.time,
      overview.OUTCOMES[record.outcome],
      detail
    )
  end
  return lines
end

return overview
