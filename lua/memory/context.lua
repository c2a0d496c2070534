-- CONTEXT.md: where the work stands. It is replaced whole, and has no journal.
local clock = require("base.clock")
local document = require("memory.document")
local failure = require("base.failure")
local fs = require("base.fs")
local store = require("project.store")
local tables = require("base.tables")
local text = require("base.text")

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

local MAX_CHARS = { title = 160, summary = 6000, item = 800, file = 32000 }
local MAX_ITEMS = 50
local MAX_BYTES = 16 * 1024 * 1024

---@param project Project
---@return string
function context.path(project)
  return project.memory_dir .. "/CONTEXT.md"
end

---@param project Project
---@return ContextFile
function context.read(project)
  local content, message, code = store.read(project, context.path(project), MAX_BYTES)
  if not content and not fs.is_absence(code) then
    return { state = "unreadable", text = "", problem = message }
  end
  content = text.clean(content or "")
  if text.is_blank(content) then
    return { state = "none", text = "" }
  elseif document.has_conflict(content) then
    return { state = "conflict", text = "" }
  end
  return { state = "healthy", text = text.head(content, MAX_CHARS.file) }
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
---@return string[] lines
local function items(values)
  local lines = tables.map(values, function(value)
    local line = one_line(value, MAX_CHARS.item)
    return line and "- " .. line
  end)
  return tables.first(lines, MAX_ITEMS)
end

---@param lines string[]
---@return string
local function list(lines)
  return #lines > 0 and table.concat(lines, "\n") or "- None recorded"
end

---@param state WorkingState
---@return string
function context.render(state)
  -- Neither may pass for the file's own structure.
  local title = state.title:gsub("%-%->", "→")
  local summary = text.trim(state.summary):gsub("^[#<>]", "\\%0")
  local points, tasks = items(state.key_points), items(state.open_tasks)
  while true do
    local rendering = table.concat({
      context.TITLE,
      "Last updated: " .. clock.iso(),
      "## Summary",
      one_line(summary, MAX_CHARS.summary, "No summary recorded yet."),
      "## Key points",
      list(points),
      "## Open tasks",
      list(tasks),
      ("<!-- latest-session-title: %s -->\n"):format(
        one_line(title, MAX_CHARS.title, "Untitled session")
      ),
    }, "\n\n")
    if text.length(rendering) <= MAX_CHARS.file then
      return rendering
    end
    table.remove(#points > #tasks and points or tasks)
  end
end

---A file in conflict is left for a person to resolve.
---@param project Project
---@param state WorkingState already redacted
---@return boolean written
function context.write(project, state)
  if context.read(project).state == "conflict" then
    return false
  end
  return failure.check(store.replace(project, context.path(project), context.render(state)))
end

return context
