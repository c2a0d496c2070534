-- Changes that the host is expected to show the model itself. They stay untold until it has.
local authors = require("workspace.authors")
local snapshot = require("workspace.snapshot")
local tables = require("base.tables")
local text = require("base.text")

local relayed = {}

---@param change Change
---@return boolean
local function can_be_checked(change)
  local has_texts = snapshot.text(change.before) and change.state and change.state.content
  return has_texts ~= nil and not change.lost
end

---Takes them out of the news. One with an author stays, to be named without its diff.
---@param tracker Tracker
---@param project Project
---@param news News
---@param paths table<string, true> of the files whose changes the host will show
function relayed.set_apart(tracker, project, news, paths)
  local author_of = authors(tracker, project)
  news.changes = tables.filter(news.changes, function(change)
    local path = change.file and change.file.path
    if not (path and paths[path] and can_be_checked(change)) then
      return true
    elseif author_of(path, change.before, assert(change.state)).author then
      change.relayed = true
      return true
    end
    tracker.relayed[path] = change
    return false
  end)
end

---@param change Change
---@param lines table<string, true>
---@return boolean
local function is_shown_by(change, lines)
  local old_lines = tables.set(text.lines(text.clean(assert(snapshot.text(change.before)))))
  for _, line in ipairs(text.lines(text.clean(assert(change.state.content)))) do
    if not (old_lines[line] or lines[line]) then
      return false
    end
  end
  return true
end

---The host has shown these lines of a file. Unless all the new ones are among them, a notice will.
---@param tracker Tracker
---@param path string
---@param lines string[]
function relayed.shown(tracker, path, lines)
  local change = tracker.relayed[path]
  if change and lines[1] and is_shown_by(change, tables.set(lines)) then
    tracker.relayed[path], change.shown = nil, true
    tracker:settle({ changes = { change } })
  end
end

---There is no telling what the host has shown. The changes count as told, and the guard still has them.
---@param tracker Tracker
function relayed.take_on_trust(tracker)
  for _, change in pairs(tracker.relayed) do
    tracker:settle({ changes = { change } })
  end
  tracker.relayed = {}
end

return relayed
