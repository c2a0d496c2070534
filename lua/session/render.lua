-- The one rendering of a conversation that memory, skills and handoff show a model.
local glyphs = require("model.glyphs")
local passages_of = require("session.passages")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

local render = {}

render.SEPARATOR = "\n\n"

-- These fence off who is speaking: carried text is escaped against them, and every script that
-- words a prompt names them. So no script can change them.
local HEADINGS = { user = "## user", assistant = "## assistant", tool = "## tool result" }
render.HANDOFF_HEADING = "## earlier handoff"
render.HEADINGS = { HEADINGS.user, HEADINGS.assistant, HEADINGS.tool, render.HANDOFF_HEADING }
render.ROLE_UNDER =
  { [HEADINGS.user] = "user", [HEADINGS.assistant] = "assistant", [HEADINGS.tool] = "tool" }

local MOST_CHARS_A_TOKEN = 3 -- by `text.tokens`, rounded up
local RARE_BREAKS = { "[\v\f\x1C-\x1E]", "\u{85}", "\u{2028}", "\u{2029}" }

---@param line string
---@return string? name if the line looks like a heading of the second level or below
local function heading_name(line)
  local read = glyphs.read(line)
  if not read:find("^ *##") then
    return nil
  end
  return (read:gsub("[#: ]", ""))
end

---@param said string
---@param reserved table<string, true> names of headings
---@return string
local function escape_lines(said, reserved)
  return (
    said:gsub("[^\r\n]+", function(line)
      if reserved[heading_name(line)] or reserved[heading_name(glyphs.reveal(line))] then
        return "\\" .. line
      end
      return nil
    end)
  )
end

---The same for lines that only a rarer break sets apart. Those breaks become newlines.
---@param line string
---@param reserved table<string, true>
---@return string? escaped nil if it hides no heading
local function escape_hidden_lines(line, reserved)
  local broken = line
  for _, rare_break in ipairs(RARE_BREAKS) do
    broken = broken:gsub(rare_break, "\n")
  end
  if broken == line then
    return nil
  end
  local escaped = escape_lines(broken, reserved)
  return escaped ~= broken and escaped or nil
end

---Puts a backslash before each line that could pass for one of these headings.
---@param said string
---@param headings string[]
---@return string
function render.escape_headings(said, headings)
  if not glyphs.read(glyphs.reveal(said)):find("#", 1, true) then
    return said
  end
  local reserved = tables.set(tables.filter_map(headings, function(heading)
    return heading_name("##" .. heading)
  end))
  return (
    escape_lines(said, reserved):gsub("[^\r\n]+", function(line)
      return escape_hidden_lines(line, reserved)
    end)
  )
end

---@param passages ShownPassage[]
---@param seen Seen
---@return string? block nil if there are none
function render.passages(passages, seen)
  local sections = tables.filter_map(passages, function(passage)
    -- A tool's output must not be able to pass for something the user said.
    local escaped = render.escape_headings(passage.text, render.HEADINGS)
    if passage.is_markup and passage.role == seen.role then
      return escaped
    end
    seen.role = passage.role
    return HEADINGS[passage.role] .. "\n" .. escaped
  end)
  return sections[1] and table.concat(sections, render.SEPARATOR)
end

---@param project Project
---@param message Message paired, or its results are shown as of no known call
---@param by_request? boolean as for `redact.or_fail`
---@param seen? Seen one `{}` for all the blocks of a stretch that is shown in order. Each then leaves out what is above it, its heading too
---@return string? block none for a handoff message, or if nothing of it is shown
function render.block(project, message, by_request, seen)
  seen = seen or {}
  if not HEADINGS[message.role] then
    seen.role, seen.last_call = nil, nil
    return nil
  end
  return render.passages(passages_of(project, message, by_request, seen), seen)
end

---@param project Project
---@param start string
---@param ending string
---@return string
local function without_middle(project, start, ending)
  local mark = render.escape_headings(tuning.marks(project).omission, render.HEADINGS)
  return table.concat({ start, mark, ending }, render.SEPARATOR)
end

---Leaves out the middle of a rendering that is over `max_chars`.
---@param project Project
---@param rendering string
---@param max_chars integer
---@return string
function render.shorten(project, rendering, max_chars)
  if text.length(rendering) <= max_chars then
    return rendering
  end
  local before = math.floor(max_chars * tuning.conversation(project).start_share)
  return without_middle(
    project,
    text.head(rendering, before),
    text.tail(rendering, max_chars - before)
  )
end

---The longest start or end of a text that is within a number of tokens.
---@param cut fun(whole: string, chars: integer): string
---@param whole string
---@param max_tokens integer
---@return string
local function longest_within(cut, whole, max_tokens)
  whole = cut(whole, MOST_CHARS_A_TOKEN * max_tokens)
  local fits, too_long = 0, text.length(whole) + 1
  while too_long - fits > 1 do
    local chars = (fits + too_long) // 2
    if text.tokens(cut(whole, chars)) <= max_tokens then
      fits = chars
    else
      too_long = chars
    end
  end
  return cut(whole, fits)
end

---@param whole string
---@param max_tokens integer
---@return string start the longest that is within them
function render.head_within(whole, max_tokens)
  return longest_within(text.head, whole, math.max(0, max_tokens))
end

---The first lines that are within a number of tokens, and a mark if there were more.
---@param project Project
---@param whole string
---@param max_tokens integer
---@return string
function render.lines_within(project, whole, max_tokens)
  if text.tokens(whole) <= max_tokens then
    return whole
  end
  local mark = tuning.marks(project).cut
  local start = render.head_within(whole, max_tokens - text.tokens(mark))
  return (start:match("^.*\n") or start) .. mark
end

---Like `shorten`, by estimated tokens.
---@param project Project
---@param rendering string
---@param max_tokens integer
---@return string
function render.shorten_to_tokens(project, rendering, max_tokens)
  if text.tokens(rendering) <= max_tokens then
    return rendering
  end
  local before = math.floor(max_tokens * tuning.conversation(project).start_share)
  local start = longest_within(text.head, rendering, before)
  return without_middle(project, start, longest_within(text.tail, rendering, max_tokens - before))
end

return render
