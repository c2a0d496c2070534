-- How the team's MEMORY.md stands with git, and what lets two branches' copies of it merge.
local checkout = require("place.checkout")
local committed = require("place.repository.committed")
local failure = require("base.failure")
local git_info = require("place.git_info")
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
local UNION = "merge=union"
local UNION_IN_CLONE = "# Watchkeep's memory, on branches from before its .gitattributes\n"
  .. "/.agents/memory/MEMORY.md merge=union\n"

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

---`git commit -a` misses these, and they then stop a pull that brings a teammate's.
---@param project Project
---@return string[] names of the files that belong with a tracked MEMORY.md, and that git lacks
function merging.left_untracked(project)
  if not stores.is_indexed(project.root, memory_file.path(project)) then
    return {}
  end
  return tables.filter({ ".gitattributes", "retired.txt" }, function(name)
    local path = project.memory_dir .. "/" .. name
    return uv.fs_lstat(path) and not stores.is_indexed(project.root, path)
  end)
end

---@param names string[] from `left_untracked`
---@return string sentence without its final stop
function merging.describe_untracked(names)
  local said = "Merges need %s, which `git commit -a` leaves out; run `git add .agents/memory`"
  return said:format(table.concat(names, " and "))
end

---@param team MemoryStore
---@return string? content of .gitattributes; "" if there is none, nil outside git or if unreadable
---@return table<string, string> chosen what it says about merging, by pattern
local function read_attributes(team)
  local path, chosen = team.memory_dir .. "/.gitattributes", {}
  local content = checkout.git_folder(team.root) and plain_text.read(team, path, store.MAX_BYTES)
  for _, line in ipairs(text.lines(plain_text.clean(content or ""))) do
    local name, attributes = text.trim(line):match("^/?(%S*)(.*)")
    chosen[name] = attributes:match("%S*merge%S*") or chosen[name]
  end
  return content, chosen
end

---@param team MemoryStore
---@param is_wanted boolean
local function set_union_in_clone(team, is_wanted)
  git_info.change(assert(checkout.git_folder(team.root)), "attributes", function(content)
    local first, last = content:find(UNION_IN_CLONE, 1, true)
    if is_wanted and not first then
      return UNION_IN_CLONE .. content -- the user's own lines come later, and so outrank it
    elseif first and not is_wanted then
      return content:sub(1, first - 1) .. content:sub(last + 1)
    end
    return nil
  end)
end

---Git takes attributes from the branch that is merged into, and those of a memory that it had before
---them lack the file. So such a clone is told itself, until the team chooses another way to merge.
---@param team MemoryStore
function merging.follow_attributes(team)
  local content, chosen = read_attributes(team)
  local choice = content and (chosen["MEMORY.md"] or chosen["*"])
  if choice and choice ~= UNION then
    set_union_in_clone(team, false)
  elseif choice and tables.set(merging.left_untracked(team))[".gitattributes"] then
    set_union_in_clone(team, true)
  end
end

---Completes .gitattributes. A name that it already says something about is the team's choice.
---@param team MemoryStore
---@param may_change_tracked boolean
local function ask_for_union(team, may_change_tracked)
  local path = team.memory_dir .. "/.gitattributes"
  local content, chosen = read_attributes(team)
  if not content then
    return
  end
  local missing = tables.filter_map(MERGED_BY_UNION, function(name)
    return not (chosen[name] or chosen["*"]) and ("/%s %s\n"):format(name, UNION) or nil
  end)
  if missing[1] and (may_change_tracked or not merging.is_tracked(team, path)) then
    local separator = content:find("[^\n]", -1) and "\n" or ""
    failure.check(store.replace(team, path, content .. separator .. table.concat(missing)))
  end
  merging.follow_attributes(team)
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
