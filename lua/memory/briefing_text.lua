-- Words a briefing, and the news of later changes. It blocks, so memory/briefing.lua runs it in a job.
local context = require("memory.context")
local document = require("memory.document")
local framing = require("model.framing")
local policy = require("policy")
local redact = require("redact")
local render = require("session.render")
local scopes = require("memory.scopes")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local window = require("model.window")

local briefing_text = {}

-- The last is DSH's own, and newer hosts put ours inside it.
local TAGS =
  tables.set({ "project-memory", "project-context", "project-skills", "system-reminder" })
briefing_text.TAGS = TAGS
local MAX_WORDING_CHARS = 2000 -- whatever a script answers

---@param project Project
---@return string? rendering redacted; nil if it is unreadable
function briefing_text.current(project)
  local found = scopes.read(project)
  if found.state == "unreadable" then
    return nil
  end
  return (redact.text(project, found.text))
end

---@param source string
---@param title string which a section's heading replaces
---@return string
function briefing_text.without_title(source, title)
  return text.trim(text.starts_with(source, title .. "\n") and source:sub(#title + 1) or source)
end

---@param project Project
---@param name "memory"|"context"
---@param preface string
---@param body string
---@return string
function briefing_text.section(project, name, preface, body)
  local heading = "## " .. tuning.labels(project)[name .. "_heading"]
  local enclosed = framing.enclose("project-" .. name, body, TAGS)
  return table.concat({ heading, text.head(preface, MAX_WORDING_CHARS), enclosed }, "\n\n")
end

---Cuts at a line end, and says so in a last line.
---@param project Project
---@param source string
---@param limit integer
---@return string
local function clip(project, source, limit)
  local length = text.length(source)
  if length <= limit then
    return source
  end
  local kept = text.head(source, limit):match("^.*\n") or ""
  local counts = { limit = limit, dropped = length - text.length(kept) }
  return kept .. tuning.fill(tuning.marks(project).memory_cut, counts) .. "\n"
end

---@param project Project
---@param remembered string
---@param working string
---@param size integer? of the agent's context window
---@return string memory
---@return string context
local function fit(project, remembered, working, size)
  local max_chars = project.settings.maxMemoryChars
  if size then
    local wants = { text.tokens(text.head(remembered, max_chars)), text.tokens(working) }
    local shares = window.share(math.floor(size * tuning.window(project).briefing_share), wants)
    if shares[1] < wants[1] then
      max_chars = text.length(render.head_within(remembered, shares[1]))
    end
    working = render.lines_within(project, working, shares[2])
  end
  return clip(project, remembered, max_chars), working
end

---@param project Project
---@param updates integer messages about changes that the session has had, which this overrules
---@param size integer? of the agent's context window
---@return { sections: table<string, string>, known: string }
function briefing_text.whole(project, updates, size)
  local readable = briefing_text.current(project)
  local known, whole_context = readable or "", redact.text(project, context.read(project).text)
  local shown, working = fit(project, known, whole_context, size)
  shown = briefing_text.without_title(shown, document.TITLE)
  working = briefing_text.without_title(working, context.TITLE)
  local prefaces = policy.decide(project, "prompts/briefing", { updates = updates })
  local sections = { memory = "", context = "" }
  -- Even an empty memory must overrule what the session was told before.
  if shown ~= "" or (readable and updates > 0) then
    sections.memory = briefing_text.section(project, "memory", prefaces.memory, shown)
  end
  if working ~= "" then
    sections.context = briefing_text.section(project, "context", prefaces.context, working)
  end
  return { known = known, sections = sections }
end

---@param entries { section: string, text: string }[]
---@return { section: string, text: string }[]
local function quoted(entries)
  return tables.filter_map(entries, function(entry)
    return { section = text.escape(entry.section), text = text.escape(entry.text) }
  end)
end

---@param project Project
---@param added { section: string, text: string }[]
---@param removed { section: string, text: string }[]
---@return string
function briefing_text.news(project, added, removed)
  local facts = { added = quoted(added), removed = quoted(removed) }
  return framing.escape_tags(policy.decide(project, "prompts/memory_update", facts).text, TAGS)
end

---@param project Project
---@param known string the memory as the session has been told it
---@param size integer? of the agent's context window
---@return { known: string, notice: string?, summary: string? }
function briefing_text.changes(project, known, size)
  local now = briefing_text.current(project) or known
  local added, removed = document.difference(known, now)
  if #added + #removed == 0 then
    return { known = now }
  end
  return {
    known = now,
    notice = (fit(project, briefing_text.news(project, added, removed), "", size)),
    summary = ("Project memory: %d added, %d removed"):format(#added, #removed),
  }
end

return briefing_text
