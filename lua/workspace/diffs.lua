-- Redacted diffs that are safe to put in a notice.
local git = require("core.git")
local redact = require("redact")
local text = require("base.text")

---@class Difference
---@field added integer
---@field removed integer
---@field diff? string

local diffs = {}

---@param hunks string
---@param settings Settings
---@return boolean
local function fits(hunks, settings)
  return select(2, hunks:gsub("\n", "")) <= settings.maxDiffLines
end

---Both sides are redacted whole: a hunk may show only the middle of a private key.
---@param project Project
---@param old string
---@param new string
---@return string?
local function redacted_diff(project, old, new)
  local before, old_problem = redact.text(project, old)
  local after, new_problem = redact.text(project, new)
  local diff = not (old_problem or new_problem) and git.diff(before, after)
  if not diff or diff.text == "" or not fits(diff.text, project.settings) then
    return nil
  end
  return (text.printable(diff.text):gsub("\xE2\x80[\xA8\xA9]", text.escape):gsub("\n$", ""))
end

---@param project Project
---@param texts table<integer, { old: string, new: string }>
---@return table<integer, Difference> none for a binary file, or one whose lines are the same
function diffs.of(project, texts)
  local blocked, found = redact.blocked(project), {}
  for key, pair in pairs(texts) do
    local old, new = text.clean(pair.old), text.clean(pair.new)
    local diff = git.diff(old, new)
    if diff and not diff.binary and diff.text ~= "" then
      local shown = not blocked and fits(diff.text, project.settings)
      found[key] = {
        added = diff.added,
        removed = diff.removed,
        diff = shown and redacted_diff(project, old, new) or nil,
      }
    end
  end
  return found
end

return diffs
