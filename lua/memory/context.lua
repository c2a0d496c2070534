-- CONTEXT.md: where the work stands. It is replaced whole, and has no journal.
local clock = require("base.clock")
local conflict = require("memory.conflict")
local plain_text = require("place.plain_text")
local state = require("place.state")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local working_file = require("project.working_file")

---@class WorkingState
---@field title string
---@field summary string
---@field key_points string[]
---@field open_tasks string[]

---@class ContextFile
---@field state "none"|"healthy"|"conflict"|"unreadable"
---@field text string not redacted; "" unless it is healthy
---@field problem? string why it is unreadable

local context = {}

context.TITLE = "# Project Context"

local SOURCES_KEPT = 20
local TRUNCATED = "^_%[context truncated: %d+ characters dropped%]_$"

---@param lines string[]
---@param heading string
---@param at integer
---@return integer next the line after the heading and its list; 0 if that heading is not there
local function after_list(lines, heading, at)
  if lines[at] ~= heading then
    return 0
  end
  repeat
    at = at + 1
  until not text.starts_with(lines[at] or "", "- ")
  return at
end

---dsh-project-context wrote the same form, but could cut it short and say so in a last line.
---@param source string
---@return boolean
local function has_our_form(source)
  ---@type string[]
  local lines = tables.filter_map(text.lines(source), function(line)
    return line:match("^.*%S")
  end)
  local is_dated = (lines[2] or ""):find("^Last updated: " .. working_file.TIME .. "$")
  if not (lines[1] == context.TITLE and is_dated and lines[3] == "## Summary") then
    return false
  elseif lines[#lines]:find(TRUNCATED) then
    return true
  end
  local last = after_list(lines, "## Open tasks", after_list(lines, "## Key points", 5))
  return last == #lines and lines[last]:find("^<!%-%- latest%-session%-title: .*%-%->$") ~= nil
end

---@type WorkingFile
local FILE = { name = "CONTEXT.md", scope = "memory", has_our_form = has_our_form }

---Where the one that agents get is.
---@param project Project
---@return string
function context.path(project)
  return working_file.path(project, FILE)
end

---@param project Project
---@return Finding[]
function context.findings(project)
  return working_file.findings(project, FILE)
end

---@param project Project
---@return ContextFile
function context.read(project)
  local path = context.path(project)
  local content, message = plain_text.read(project, path, working_file.MAX_BYTES)
  if not content then
    return { state = "unreadable", text = "", problem = message }
  end
  content = plain_text.clean(content)
  if text.is_blank(content) then
    return { state = "none", text = "" }
  elseif conflict.is_in(project, path, content) then
    return { state = "conflict", text = "" }
  end
  return { state = "healthy", text = text.head(content, tuning.context(project).file_chars) }
end

---@param value string
---@param limit integer
---@param placeholder? string
---@return string?
local function one_line(value, limit, placeholder)
  local line = text.ellipsize(text.collapse(value), limit)
  return line ~= "" and line or placeholder
end

---@param values string[]
---@param limits ContextLimits
---@return string[] lines
local function items(values, limits)
  local lines = tables.filter_map(values, function(value)
    local line = one_line(value, limits.item_chars)
    return line and "- " .. line
  end)
  return tables.first(lines, limits.items)
end

---@param lines string[]
---@param placeholder string
---@return string
local function list(lines, placeholder)
  return #lines > 0 and table.concat(lines, "\n") or "- " .. placeholder
end

---@param project Project
---@param work WorkingState
---@return string
function context.render(project, work)
  local limits, labels = tuning.context(project), tuning.labels(project)
  -- So that the file fits, at the latest once its lists are empty.
  local summary_chars = math.min(limits.summary_chars, limits.file_chars // 2)
  local title = text.collapse(work.title)
  -- Neither may pass for the file's own structure.
  title = (title == "" and labels.no_title or title):gsub("%-%->", "→")
  local summary = text.trim(work.summary):gsub("^[#<>]", "\\%0")
  local points, tasks = items(work.key_points, limits), items(work.open_tasks, limits)
  while true do
    local rendering = table.concat({
      context.TITLE,
      "Last updated: " .. clock.iso(),
      "## Summary",
      one_line(summary, summary_chars, labels.no_summary),
      "## Key points",
      list(points, labels.no_items),
      "## Open tasks",
      list(tasks, labels.no_items),
      ("<!-- latest-session-title: %s -->\n"):format(one_line(title, limits.title_chars)),
    }, "\n\n")
    if text.length(rendering) <= limits.file_chars then
      return rendering
    end
    table.remove(#points > #tasks and points or tasks)
  end
end

---Of the sessions that it was last written from. Each writing carries something of the last over.
---@param project Project
---@return string
local function sources_path(project)
  return project.state_dir .. "/written/context-sources.json"
end

---@param project Project
---@return string[] sessions
local function sources(project)
  return (state.read(sources_path(project)) or {}).sessions or {}
end

---A file in conflict is left for a person to resolve.
---@param project Project
---@param work WorkingState already redacted
---@param session string that it comes from
---@return boolean written
function context.write(project, work, session)
  if context.read(project).state == "conflict" then
    return false
  end
  local sessions = tables.filter(sources(project), function(other)
    return other ~= session
  end)
  table.insert(sessions, session)
  state.note(sources_path(project), { sessions = tables.last(sessions, SOURCES_KEPT) })
  working_file.write(project, FILE, context.render(project, work))
  return true
end

---Removes the file if Watchkeep wrote it, and that session fed it.
---@param project Project
---@param session string
---@return boolean removed
function context.withdraw(project, session)
  if not tables.set(sources(project))[session] then
    return false
  end
  local removed = working_file.remove(project, FILE)
  state.note(sources_path(project), { sessions = {} })
  return removed
end

return context
