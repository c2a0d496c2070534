-- Redacted diffs that are safe to put in a notice.
local async = require("base.async")
local clock = require("base.clock")
local git = require("core.git")
local job = require("base.job")
local redact = require("redact")
local text = require("base.text")

---@class Difference
---@field added integer
---@field removed integer
---@field diff? string

local diffs = {}

local ON_LOOP_BYTES = 128 * 1024
-- Past the check's deadline: no further file is compared, and then the notice goes without diffs.
local LAST_START_MS, LAST_END_MS = 300, 600
local WORD = "%w%w%w%w+"

---@param hunks string
---@param settings Settings
---@return boolean
local function fits(hunks, settings)
  return select(2, hunks:gsub("\n", "")) <= settings.maxDiffLines
end

---An edit can take away what a secret was known by, such as its name or a key's first line.
---@param hunks string
---@param original string one side
---@param redacted string the same side
---@return boolean
local function shows_what_was_redacted(hunks, original, redacted)
  if original == redacted then
    return false
  end
  local shown = {}
  for word in hunks:gmatch(WORD) do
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
---@return string?
local function redacted_diff(project, old, new)
  local before, old_problem = redact.attempt(project, old)
  local after, new_problem = redact.attempt(project, new)
  local diff = not (old_problem or new_problem) and git.diff(before, after)
  if not diff or diff.text == "" or not fits(diff.text, project.settings) then
    return nil
  elseif
    shows_what_was_redacted(diff.text, old, before)
    or shows_what_was_redacted(diff.text, new, after)
  then
    return nil
  end
  return (text.printable(diff.text):gsub("\xE2\x80[\xA8\xA9]", text.escape):gsub("\n$", ""))
end

---@param project Project
---@param texts { index: integer, old: string, new: string }[]
---@param room integer chars for all the diffs together
---@param deadline number monotonic
---@return table<integer, Difference> by index
function diffs.compare(project, texts, room, deadline)
  local blocked, found = redact.blocked(project), {}
  for _, pair in ipairs(texts) do
    local old, new = text.clean(pair.old), text.clean(pair.new)
    local diff = git.diff(old, new)
    if diff and not diff.binary and diff.text ~= "" then
      local wanted = not blocked
        and text.length(diff.text) <= room
        and fits(diff.text, project.settings)
      local shown = wanted and redacted_diff(project, old, new) or nil
      found[pair.index] = { added = diff.added, removed = diff.removed, diff = shown }
      room = room - text.length(shown or "")
    end
    if clock.monotonic() > deadline + LAST_START_MS then
      break
    end
  end
  return found
end

---There is none for a binary file, nor for one whose lines are the same.
---@async
---@param project Project
---@param changes Change[]
---@param room integer chars for all the diffs together
---@param deadline number monotonic
---@return table<integer, Difference> by index in `changes`
function diffs.of(project, changes, room, deadline)
  local texts, bytes = {}, 0
  for index, change in ipairs(changes) do
    local old, new = change.before and change.before.content, change.state and change.state.content
    if old and new then
      table.insert(texts, { index = index, old = old, new = new })
      bytes = bytes + #old + #new
    end
  end
  if bytes <= ON_LOOP_BYTES then
    return texts[1] and diffs.compare(project, texts, room, deadline) or {}
  end
  local compared =
    async.start(job.run_ahead, "workspace.diffs", "compare", project, texts, room, deadline)
  return compared:wait(deadline + LAST_END_MS - clock.monotonic()) and compared:get() or {}
end

return diffs
