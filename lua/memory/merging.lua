-- How the team's MEMORY.md stands with git, and what lets two branches' copies of it merge.
local checkout = require("place.checkout")
local committed = require("place.repository.committed")
local failure = require("base.failure")
local journal = require("memory.journal")
local memory_file = require("memory.file")
local plain_text = require("place.plain_text")
local retired = require("memory.retired")
local store = require("place.store")
local stores = require("memory.stores")
local tables = require("base.tables")
local text = require("base.text")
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
---stop the checkout of any branch that has one. After `git stash -u` it would stop the pop.
---@param project Project
---@return boolean
function merging.belongs_to_git(project)
  local path = memory_file.path(project)
  if merging.is_tracked(project, path) or merging.is_tracked(project, journal.path(project)) then
    return true
  end
  local git_folder = checkout.git_folder(project.root)
  if not git_folder or uv.fs_lstat(path) then
    return false
  end
  local may_be_stashed = uv.fs_lstat(journal.path(project))
    and uv.fs_lstat(git_folder .. "/logs/refs/stash")
  return may_be_stashed ~= nil or committed.versions(project, path)[1] ~= nil
end

---Completes .gitattributes. A name that it already says something about is the team's choice.
---@param team MemoryStore
---@param may_change_tracked boolean
local function ask_for_union(team, may_change_tracked)
  local path = team.memory_dir .. "/.gitattributes"
  local content = checkout.git_folder(team.root) and plain_text.read(team, path, store.MAX_BYTES)
  if not content then
    return
  end
  local chosen = {}
  for _, line in ipairs(text.lines(plain_text.clean(content))) do
    local name, attributes = text.trim(line):match("^/?(%S*)(.*)")
    chosen[name] = chosen[name] or attributes:find("merge", 1, true)
  end
  local missing = tables.filter_map(MERGED_BY_UNION, function(name)
    return not (chosen[name] or chosen["*"]) and ("/%s merge=union\n"):format(name) or nil
  end)
  if missing[1] and (may_change_tracked or not merging.is_tracked(team, path)) then
    local separator = content:find("[^\n]", -1) and "\n" or ""
    failure.check(store.replace(team, path, content .. separator .. table.concat(missing)))
  end
end

---Writes the files that are committed with MEMORY.md, when that is changed. No merge can bring an
---entry back into a file that git has never had, so such a one needs no list.
---@param team MemoryStore
---@param ids table<string, any> of the entries that were retired or brought back
---@param by_person boolean
function merging.accompany(team, ids, by_person)
  local is_gits = merging.belongs_to_git(team)
  ask_for_union(team, is_gits or by_person)
  if next(ids) and (is_gits or (by_person and uv.fs_lstat(retired.path(team)))) then
    retired.publish(team, ids)
  end
end

return merging
