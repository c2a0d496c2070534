-- Words a briefing, and the news of later changes. It blocks, so memory/briefing.lua runs it in a job.
local briefing_items = require("memory.briefing_items")
local capacity = require("memory.capacity")
local context = require("memory.context")
local document = require("memory.document")
local framing = require("model.framing")
local own_changes = require("memory.own_changes")
local policy = require("policy")
local redact = require("redact")
local render = require("session.render")
local scopes = require("memory.scopes")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local window = require("model.window")

---@class Briefed
---@field session string its id
---@field has_tool? boolean it can change the memory with project_memory

local briefing_text = {}

-- The last is DSH's own, and newer hosts put ours inside it.
local TAGS =
  tables.set({ "project-memory", "project-context", "project-skills", "system-reminder" })
briefing_text.TAGS = TAGS
local MAX_WORDING_CHARS = 2000 -- whatever a script answers

---@param project Project
---@return string? rendering redacted; nil if it is unreadable
---@return string[] paths of the files that it comes from
function briefing_text.current(project)
  local found = scopes.read(project)
  if found.state == "unreadable" then
    return nil, {}
  end
  return redact.text(project, found.text), scopes.files(found)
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

---@param source string
---@param limit integer chars
---@return string lines as many whole ones as fit
local function first_lines(source, limit)
  return text.head(source, math.max(limit, 0)):match("^.*\n") or ""
end

---@alias Shorten fun(limit: integer): string

---@param _ Project
---@param source string
---@return Shorten
local function by_lines(_, source)
  return function(limit)
    return first_lines(source, limit)
  end
end

---The entries that are most wanted. Of one that is too long for the rest of the room, as a list
---nested under one item can be, the first lines.
---@param project Project
---@param remembered string
---@return Shorten
local function by_entries(project, remembered)
  local items = briefing_items.of(remembered)
  local ranked = capacity.rank(project, items)
  return function(limit)
    local given = capacity.within(items, ranked, limit)
    local kept = document.or_title(document.titled(briefing_items.render(items, given)))
    local next_wanted = briefing_items.except(ranked, given)[1]
    if next_wanted and text.length(next_wanted.source) > limit // 2 then
      local source = briefing_items.render(items, { [next_wanted.id] = true })
      kept = kept .. first_lines("\n" .. source, limit - text.length(kept))
    end
    return kept
  end
end

---Holds a text to `maxMemoryChars` and to its tokens, and says so in a last line.
---@param project Project
---@param source string
---@param max_tokens integer?
---@param shortener fun(project: Project, source: string): Shorten
---@return string
local function clip(project, source, max_tokens, shortener)
  local limit, length = project.settings.maxMemoryChars, text.length(source)
  if length <= limit and (not max_tokens or text.tokens(source) <= max_tokens) then
    return source
  end
  local shorten = shortener(project, source)
  local kept = shorten(limit)
  while max_tokens and limit > 0 and text.tokens(kept) > max_tokens do
    limit = math.min(limit - 1, text.length(kept) * max_tokens // text.tokens(kept))
    kept = shorten(limit)
  end
  local counts = { limit = limit, dropped = length - text.length(kept) }
  return kept .. tuning.fill(tuning.marks(project).memory_cut, counts) .. "\n"
end

---@param project Project
---@param remembered string
---@param working string
---@param size integer? of the agent's context window
---@return integer? memory tokens; nil if the window sets it no limit
---@return string context
local function share_window(project, remembered, working, size)
  if not size then
    return nil, working
  end
  local most = text.head(remembered, project.settings.maxMemoryChars)
  local wants = { text.tokens(most), text.tokens(working) }
  local room = math.floor(size * tuning.window(project).briefing_share)
  local shares = window.share(room, wants)
  return room - shares[2], render.lines_within(project, working, shares[2])
end

---@param project Project
---@param updates integer messages about changes that the session has had, which this overrules
---@param size integer? of the agent's context window
---@param briefed Briefed
---@return { sections: table<string, string>, known: string }
function briefing_text.whole(project, updates, size, briefed)
  local readable = briefing_text.current(project)
  local known, whole_context = readable or "", redact.text(project, context.read(project).text)
  local max_tokens, working = share_window(project, known, whole_context, size)
  local shown = clip(project, known, max_tokens, by_entries)
  shown = briefing_text.without_title(shown, document.TITLE)
  working = briefing_text.without_title(working, context.TITLE)
  local prefaces =
    policy.decide(project, "prompts/briefing", { updates = updates, has_tool = briefed.has_tool })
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
---@param briefed Briefed
---@return { known: string, notice: string?, summary: string? }
function briefing_text.changes(project, known, size, briefed)
  local now = briefing_text.current(project) or known
  local added, removed = document.difference(known, now)
  added = own_changes.news_among(project, briefed.session, added, "added")
  removed = own_changes.news_among(project, briefed.session, removed, "removed")
  if #added + #removed == 0 then
    return { known = now }
  end
  local news = briefing_text.news(project, added, removed)
  return {
    known = now,
    notice = clip(project, news, share_window(project, news, "", size), by_lines),
    summary = ("Project memory: %d added, %d removed"):format(#added, #removed),
  }
end

return briefing_text
