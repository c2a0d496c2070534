-- Text that the host has taken, but that no model request has carried yet. Calls may run meanwhile,
-- as in a script, so what it covers is told and not yet seen.
local edits = require("workspace.edits")
local snapshot = require("workspace.snapshot")
local tables = require("base.tables")

local queued = {}

---@param news ToldChanges
---@return ToldChanges
function queued.as_unseen(news)
  local changes = tables.filter_map(news.changes, function(change)
    return tables.merge(change, { shown = false, seen = false })
  end)
  return tables.merge(news, { changes = changes })
end

---Whether the change is all that is unseen of a file that the session has edited since.
---@param file ReadFile
---@param change Change
---@return boolean
local function is_all_unseen(file, change)
  local before, state = snapshot.text(change.before), snapshot.text(change.state)
  local known, seen = snapshot.text(file.known), snapshot.text(file.seen)
  if not (before and state and known and seen) then
    return false
  end
  return edits.carry_back(before, state, known) == seen
end

---A request has carried the text.
---@param reads Reads
---@param news ToldChanges
function queued.see(reads, news)
  for _, change in ipairs(news.changes) do
    local file = change.file and reads.files[change.file.path]
    if file and file.seen and change.state and (change.shown or change.seen) then
      local follows_on = change.seen or change.before and snapshot.same(file.seen, change.before)
      if file == change.file and follows_on then
        reads:see(file, change.state)
      elseif is_all_unseen(file, change) then
        reads:see(file, assert(file.known))
      end
    end
  end
end

return queued
