-- How the team's MEMORY.md stands with git, and what lets two branches' copies of it merge.
local checkout = require("place.checkout")
local committed = require("place.repository.committed")
local failure = require("base.failure")
local journal = require("memory.journal")
local memory_file = require("memory.file")
local plain_text = require("place.plain_text")
local store = require("place.store")
local stores = require("memory.stores")
local tables = require("base.tables")
local uv = require("luv")

local merging = {}

local MERGED_BY_UNION = { "MEMORY.md", "retired.txt", ".gitattributes", ".gitignore" }

---@param project Project
---@param path string
---@return boolean
function merging.is_tracked(project, path)
  if not checkout.git_folder(project.root) then
    return false
  end
  return stores.is_indexed(project.root, path) or committed.status(project, path) == "tracked"
end

---Whether a write would get in git's way. On a branch from before the memory, a new MEMORY.md would
---stop the checkout of any branch that has one.
---@param project Project
---@return boolean
function merging.belongs_to_git(project)
  local path = memory_file.path(project)
  if merging.is_tracked(project, path) or merging.is_tracked(project, journal.path(project)) then
    return true
  end
  local is_missing = checkout.git_folder(project.root) and not uv.fs_lstat(path)
  return is_missing and committed.versions(project, path)[1] ~= nil or false
end

---Completes .gitattributes. A name that it already says something about is the team's choice.
---@param team MemoryStore
---@param may_change_tracked boolean
function merging.ask_for_union(team, may_change_tracked)
  local path = team.memory_dir .. "/.gitattributes"
  local content = checkout.git_folder(team.root) and plain_text.read(team, path, store.MAX_BYTES)
  if not content then
    return
  end
  local chosen = {}
  for name in ("\n" .. plain_text.clean(content)):gmatch("\n%s*/?(%S+)[^\n]*merge") do
    chosen[name] = true
  end
  local missing = tables.filter_map(MERGED_BY_UNION, function(name)
    return not (chosen[name] or chosen["*"]) and ("/%s merge=union\n"):format(name) or nil
  end)
  if missing[1] and (may_change_tracked or not merging.is_tracked(team, path)) then
    local separator = content:find("[^\n]", -1) and "\n" or ""
    failure.check(store.replace(team, path, content .. separator .. table.concat(missing)))
  end
end

return merging
