-- Words a briefing, and the news of later changes. It blocks, so memory/briefing.lua runs it in a job.
local context = require("memory.context")
local document = require("memory.document")
local framing = require("model.framing")
local memory = require("memory")
local policy = require("policy")
local redact = require("redact")
local render = require("session.render")
local tables = require("base.tables")
local text = require("base.text")
local window = require("model.window")

local briefing_text = {}

-- The last is DSH's own, and newer hosts put ours inside it.
local TAGS = tables.set({ "project-memory", "project-context", "system-reminder" })
local MAX_WORDING_CHARS = 2000

---@param project Project
---@return string? rendering redacted; nil if it is unreadable
local function current(project)
  local found = memory.read(project)
  return found.state ~= "unreadable" and redact.text(project, found.text) or nil
end

---@param tag string
---@param heading string
---@param preface string
---@param source string with its title, which the heading replaces
---@param title string
---@param even_if_empty? boolean
---@return string
local function section(tag, heading, preface, source, title, even_if_empty)
  local body =
    text.trim(text.starts_with(source, title .. "\n") and source:sub(#title + 1) or source)
  if body == "" and not even_if_empty then
    return ""
  end
  local wording = text.head(preface, MAX_WORDING_CHARS)
  return table.concat({ heading, wording, framing.enclose(tag, body, TAGS) }, "\n\n")
end

---@param remembered string
---@param working string
---@param max_chars integer of the memory
---@param size integer? of the agent's context window
---@return string memory
---@return string context
local function fit(remembered, working, max_chars, size)
  if size then
    local wants = { text.tokens(text.head(remembered, max_chars)), text.tokens(working) }
    local shares = window.share(window.for_briefing(size), wants)
    if shares[1] < wants[1] then
      max_chars = text.length(render.head_within(remembered, shares[1]))
    end
    working = render.lines_within(working, shares[2])
  end
  return document.clip(remembered, max_chars), working
end

---@param project Project
---@param updates integer messages about changes that the session has had, which this overrules
---@param size integer? of the agent's context window
---@return { sections: table<string, string>, known: string }
function briefing_text.whole(project, updates, size)
  local readable = current(project)
  local known, whole_context = readable or "", redact.text(project, context.read(project).text)
  local shown, working = fit(known, whole_context, project.settings.maxMemoryChars, size)
  local prefaces = policy.decide(project, "prompts/briefing", { updates = updates })
  return {
    known = known,
    sections = {
      memory = section(
        "project-memory",
        "## Project Memory",
        prefaces.memory,
        shown,
        document.TITLE,
        readable ~= nil and updates > 0
      ),
      context = section(
        "project-context",
        "## Project Context",
        prefaces.context,
        working,
        context.TITLE
      ),
    },
  }
end

---@param entries Entry[]
---@return { section: string, text: string }[]
local function quoted(entries)
  return tables.map(entries, function(entry)
    return { section = text.escape(entry.section), text = text.escape(entry.text) }
  end)
end

---@param project Project
---@param known string the memory as the session has been told it
---@param size integer? of the agent's context window
---@return { known: string, notice: string?, summary: string? }
function briefing_text.changes(project, known, size)
  local now = current(project) or known
  local added, removed = document.difference(known, now)
  if #added + #removed == 0 then
    return { known = now }
  end
  local answer = policy.decide(
    project,
    "prompts/memory_update",
    { added = quoted(added), removed = quoted(removed) }
  )
  local notice = framing.escape_tags(answer.text, TAGS)
  return {
    known = now,
    notice = (fit(notice, "", project.settings.maxMemoryChars, size)),
    summary = ("Project memory: %d added, %d removed"):format(#added, #removed),
  }
end

return briefing_text
