-- The one rendering of a conversation that memory, skills and handoff show a model.
local failure = require("base.failure")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")

local render = {}

render.SEPARATOR = "\n\n"

local BLOCKS = {
  user = { heading = "## user", max_chars = 4000 },
  assistant = { heading = "## assistant", max_chars = 4000 },
  tool = { heading = "## tool result", max_chars = 1500 },
}
local HEADINGS = tables.set({ BLOCKS.user.heading, BLOCKS.assistant.heading, BLOCKS.tool.heading })
local OMISSION = "\n\n[...middle of conversation omitted...]\n\n"
local SHARE_BEFORE_OMISSION = 0.35

---A tool's output must not be able to pass for something the user said.
---@param said string
---@return string
local function escape_headings(said)
  return (
    said:gsub("[^\n]+", function(line)
      return line:find("^%s*##") and HEADINGS[text.collapse(line):lower()] and "\\" .. line or nil
    end)
  )
end

---Redacted, then cut. Throws while the team's own patterns cannot be applied, unless `by_request`.
---@param project Project
---@param message Message
---@param by_request? boolean a person asked for this, so the built-in redaction alone will do
---@return string? block none for a handoff message
function render.block(project, message, by_request)
  local block = BLOCKS[message.role]
  if not block then
    return nil
  end
  local said, blocked = redact.text(project, text.trim(message.text))
  if blocked and not by_request then
    failure.raise("%s", blocked)
  end
  local kept = text.head(said, block.max_chars)
  local lines = { block.heading }
  lines[#lines + 1] = kept ~= "" and escape_headings(kept) or nil
  lines[#lines + 1] = #kept < #said and "[...truncated...]" or nil
  for _, call in ipairs(message.calls) do
    lines[#lines + 1] = ("[tool: %s]"):format(text.escape(call.name))
  end
  return table.concat(lines, "\n")
end

---@param project Project
---@param messages Message[]
---@param by_request? boolean
---@return string
function render.messages(project, messages, by_request)
  local blocks = tables.map(messages, function(message)
    return render.block(project, message, by_request)
  end)
  return table.concat(blocks, render.SEPARATOR)
end

---Leaves out the middle of a rendering that is over `max_chars`.
---@param rendering string
---@param max_chars integer
---@return string
function render.shorten(rendering, max_chars)
  if text.length(rendering) <= max_chars then
    return rendering
  end
  local before = math.floor(max_chars * SHARE_BEFORE_OMISSION)
  return text.head(rendering, before) .. OMISSION .. text.tail(rendering, max_chars - before)
end

return render
