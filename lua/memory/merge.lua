-- What becomes of the memory when MEMORY.md was changed from outside.
local document = require("memory.document")
local fs = require("base.fs")
local git = require("core.git")
local operations = require("memory.operations")
local tables = require("base.tables")

local merge = {}

local REFLOG_ENTRIES = 200

---The file as it was committed at HEAD and wherever HEAD has been, if it is now just as at HEAD.
---@param project Project
---@param path string
---@param rendering string of the file
---@return string[]? versions nil if the file did not come from git
local function committed_versions(project, path, rendering)
  local repository = git.open(project.root)
  if not repository then
    return nil
  end
  local relative = fs.within(path, repository:workdir())
  local at_head = relative and repository:file_at_head(relative)
  local versions = relative
    and at_head
    and document.normalise(at_head) == rendering
    and tables.map(repository:file_versions(relative, REFLOG_ENTRIES) or {}, document.normalise)
  repository:close()
  return versions or nil
end

---A hand edit wins, except over what was remembered while the file was in conflict. A copy from
---git also keeps the entries that were added here and never committed.
---@param project Project
---@param path string
---@param rendering string of the file
---@param journal Journal
---@return string rendering
---@return "edit"|"checkout" origin
---@return integer kept entries that the file lacks
function merge.outside_change(project, path, rendering, journal)
  local ours, retired = document.difference(journal.rendered, journal.text)
  local versions = committed_versions(project, path, rendering)
  if versions then
    ours = document.entries(journal.text)
    for _, version in ipairs(versions) do
      ours = document.without(ours, document.entries(version))
    end
  end
  local applied = operations.apply(rendering, { add = ours, revise = {}, retire = retired })
  return applied.text, versions and "checkout" or "edit", #applied.done.add
end

return merge
