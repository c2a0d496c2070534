-- Redacted diffs that are safe to put in a notice.
local async = require("base.async")
local clock = require("base.clock")
local git = require("core.git")
local hunks = require("workspace.hunks")
local job = require("base.job")
local redact = require("redact")
local snapshot = require("workspace.snapshot")
local text = require("base.text")
local tuning = require("policy.tuning")

---@class Difference
---@field added? integer absent if no line has changed
---@field removed? integer likewise
---@field diff? string
---@field whole? boolean `diff` shows every changed line as it is
---@field reformatted? boolean its lines differ in nothing but white space and semicolons
---@field line_endings? "crlf"|"lf" what they have become
---@field byte_order_mark? "added"|"removed"

local diffs = {}

local ON_LOOP_BYTES = 128 * 1024
-- Past the check's deadline: no further file is compared, and then the notice goes without diffs.
local LAST_START_MS, LAST_END_MS = 300, 600
local WORD = "%w%w%w%w+"
local MARK = text.BYTE_ORDER_MARK

---@param unified string
---@param settings Settings
---@return boolean
local function fits(unified, settings)
  return select(2, unified:gsub("\n", "")) <= settings.maxDiffLines
end

---An edit can take away what a secret was known by, such as its name or a key's first line.
---@param unified string
---@param original string one side
---@param redacted string the same side
---@return boolean
local function shows_what_was_redacted(unified, original, redacted)
  if original == redacted then
    return false
  end
  local shown = {}
  for word in unified:gmatch(WORD) do
    shown[word] = true
  end
  for word in redacted:gmatch(WORD) do
    shown[word] = nil
  end
  for word in original:gmatch(WORD) do
    if shown[word] then
      return true
    end
  end
  return false
end

---Both sides are redacted whole: a hunk may show only the middle of a private key.
---@param project Project
---@param old string
---@param new string
---@param context integer
---@return string?
local function redacted_diff(project, old, new, context)
  local before, old_problem = redact.attempt(project, old)
  local after, new_problem = redact.attempt(project, new)
  local diff = not (old_problem or new_problem) and git.diff(before, after, context)
  if not diff or diff.text == "" or not fits(diff.text, project.settings) then
    return nil
  elseif
    shows_what_was_redacted(diff.text, old, before)
    or shows_what_was_redacted(diff.text, new, after)
  then
    return nil
  end
  return (text.printable(hunks.trimmed(diff.text)):gsub("\xE2\x80[\xA8\xA9]", text.escape))
end

---@param unified string
---@return string
local function changed_lines(unified)
  local changed = {}
  for _, line in ipairs(text.lines(unified)) do
    changed[#changed + 1] = line:find("^[+-]") and line or nil
  end
  return table.concat(changed, "\n")
end

---@param content string
---@return "crlf"|"lf"|"mixed"|nil endings nil if no line has one
local function endings_of(content)
  if not content:find("\r\n", 1, true) then
    return content:find("\n", 1, true) and "lf" or nil
  end
  return (content:find("^\n") or content:find("[^\r]\n")) and "mixed" or "crlf"
end

---What has changed that no line of a diff shows.
---@param old string
---@param new string
---@return Difference
local function change_of_form(old, new)
  local form, was, is = {}, endings_of(old), endings_of(new)
  if was and is ~= was and is ~= "mixed" then
    form.line_endings = is
  end
  local has_mark = text.starts_with(new, MARK)
  if old ~= "" and has_mark ~= text.starts_with(old, MARK) then
    form.byte_order_mark = has_mark and "added" or "removed"
  end
  return form
end

---Whether cleaning hid a change that `difference` does not tell: of a line's ending among mixed
---ones, or of bytes that are not UTF-8.
---@param old string as on the disk
---@param new string likewise
---@param difference Difference
---@return boolean
local function cleaning_hides(old, new, difference)
  local is_valid = text.valid(old) == old and text.valid(new) == new
  if is_valid and (difference.line_endings or endings_of(new) ~= "mixed") then
    return false
  end
  local exact = git.diff(old, new, 0)
  return not exact
    or exact.added ~= difference.added
    or exact.removed ~= difference.removed
    or text.valid(exact.text) ~= exact.text
end

---@param project Project
---@param pair { old: string, new: string }
---@param room integer chars
---@param context integer lines
---@return Difference?
local function difference_of(project, pair, room, context)
  local old, new = text.clean(pair.old), text.clean(pair.new)
  local diff = git.diff(old, new, context)
  if not diff or diff.binary or new:find("\0", 1, true) then
    return nil
  end
  local difference = change_of_form(pair.old, pair.new)
  if diff.text == "" then
    local is_all = text.valid(pair.old) == pair.old and text.valid(pair.new) == pair.new
    return is_all and next(difference) and difference or nil
  end
  difference.added, difference.removed = diff.added, diff.removed
  difference.reformatted = hunks.only_reformat(diff.text) or nil
  if text.length(diff.text) <= room and fits(diff.text, project.settings) then
    difference.diff = redacted_diff(project, old, new, context)
  end
  if difference.diff and changed_lines(difference.diff) == changed_lines(diff.text) then
    difference.whole = not cleaning_hides(pair.old, pair.new, difference) or nil
  end
  return difference
end

---@param project Project
---@param texts { index: integer, old: string, new: string }[]
---@param room integer chars for all the diffs together
---@param context integer unchanged lines before each hunk
---@param deadline number monotonic
---@return table<integer, Difference> by index
function diffs.compare(project, texts, room, context, deadline)
  local found = {}
  room = redact.blocked(project) and 0 or room
  for _, pair in ipairs(texts) do
    local difference = difference_of(project, pair, room, context)
    found[pair.index] = difference
    room = room - text.length(difference and difference.diff or "")
    if clock.monotonic() > deadline + LAST_START_MS then
      break
    end
  end
  return found
end

---There is none for a binary or a deleted file, nor without the content of both sides.
---@async
---@param project Project
---@param changes { before: Snapshot?, state: Snapshot? }[]
---@param room integer chars for all the diffs together
---@param deadline number monotonic
---@return table<integer, Difference> by index in `changes`
function diffs.of(project, changes, room, deadline)
  local texts, bytes = {}, 0
  for index, change in ipairs(changes) do
    local before, new = change.before, change.state and change.state.content
    local old = snapshot.text(before)
    if old and new then
      table.insert(texts, { index = index, old = old, new = new })
      bytes = bytes + #old + #new
    end
  end
  if not texts[1] then
    return {}
  end
  local context = tuning.notice(project).context_lines
  if bytes <= ON_LOOP_BYTES then
    return diffs.compare(project, texts, room, context, deadline)
  end
  local compared = async.start(
    job.run_ahead,
    "workspace.diffs",
    "compare",
    project,
    texts,
    room,
    context,
    deadline
  )
  return compared:wait(deadline + LAST_END_MS - clock.monotonic()) and compared:get() or {}
end

---Whether all of `diff` is in a script's text, whatever that puts before each of its lines.
---@param worded string
---@param diff string
---@return boolean
function diffs.is_in(worded, diff)
  local lines, wanted = text.lines(worded), text.lines(diff)
  for offset = 0, #lines - #wanted do
    local matched = 0
    while matched < #wanted and text.ends_with(lines[offset + matched + 1], wanted[matched + 1]) do
      matched = matched + 1
    end
    if matched == #wanted then
      return true
    end
  end
  return false
end

return diffs
