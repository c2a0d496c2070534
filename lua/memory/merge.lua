-- What becomes of the memory when MEMORY.md was changed from outside.
local committed = require("place.repository.committed")
local document = require("memory.document")
local patch = require("memory.patch")
local memory_file = require("memory.file")

local merge = {}

---@class OutsideChange
---@field file string the rendering that MEMORY.md holds
---@field shown string the one that it last had from the journal
---@field journal string the one that the journal holds
---@field is_own boolean the journal is known to be this user's

---@param project Project
---@param entries Entry[]
---@return Entry[]
local function never_committed(project, entries)
  for _, version in ipairs(committed.versions(project, memory_file.path(project))) do
    entries = document.without(entries, document.entries(document.normalise(version)))
  end
  return entries
end

---A hand edit wins, except over changes that the file never showed. A copy from git also keeps the
---entries that were added here and never committed.
---@param project Project
---@param change OutsideChange
---@return string rendering
---@return "edit"|"checkout" origin
---@return integer kept entries that the file lacks
function merge.outside_change(project, change)
  local ours, retired = document.difference(change.shown, change.journal)
  local at_head = committed.at_head(project, memory_file.path(project))
  local is_checkout = at_head ~= nil and document.normalise(at_head) == change.file
  if is_checkout and change.is_own then
    ours = never_committed(project, document.entries(change.journal))
  end
  local applied = patch.apply(change.file, { add = ours, revise = {}, retire = retired })
  return applied.text, is_checkout and "checkout" or "edit", #applied.done.add
end

return merge
