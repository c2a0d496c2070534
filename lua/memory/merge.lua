-- What becomes of the memory when MEMORY.md was changed from outside.
local committed = require("place.repository.committed")
local document = require("memory.document")
local patch = require("memory.patch")
local memory_file = require("memory.file")

local merge = {}

---@param project Project
---@param entries Entry[]
---@return Entry[]
function merge.never_committed(project, entries)
  local path = memory_file.path(project)
  ---@param version string
  local function take_out(version)
    entries = document.without(entries, document.entries(document.normalise(version)))
  end
  take_out(committed.at_head(project, path) or "") -- most often that is all, with no walk of the reflog
  for _, version in ipairs(entries[1] and committed.versions(project, path) or {}) do
    take_out(version)
  end
  return entries
end

---A hand edit wins, except over changes that the file never showed. A copy from git also keeps the
---entries that were added here and never committed.
---@param project MemoryStore
---@param file string the rendering that MEMORY.md holds
---@param shown string the one that it last had from the journal
---@param recorded string the one that the journal holds
---@param is_own boolean the journal is known to be this user's
---@return string rendering
---@return "edit"|"checkout" origin
---@return integer kept entries that the file lacks
function merge.outside_change(project, file, shown, recorded, is_own)
  local ours, retired = document.difference(shown, recorded)
  local at_head = project.scope == "team" and committed.at_head(project, memory_file.path(project))
  local is_checkout = at_head and document.normalise(at_head) == file
  if is_checkout and is_own then
    ours = merge.never_committed(project, document.entries(recorded))
  end
  local applied = patch.apply(file, { add = ours, revise = {}, retire = retired })
  return applied.text, is_checkout and "checkout" or "edit", #applied.done.add
end

return merge
