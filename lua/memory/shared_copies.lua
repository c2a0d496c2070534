-- An entry in one checkout's MEMORY.md reaches the clone's other worktrees only with a merge, and
-- may be removed with its worktree before that. So the local store keeps a copy, which is in force
-- as long as that checkout has the entry or is gone.
local checkout = require("place.checkout")
local document = require("memory.document")
local failure = require("base.failure")
local fs = require("base.fs")
local memory = require("memory")
local state = require("place.state")
local stores = require("memory.stores")

---The checkout that has the original. With no root it is the main one.
---@class CopyHolder
---@field root? string
---@field stamp? string of its `.git` file, since a new worktree can take a removed one's path

local shared_copies = {}

---@param project Project
---@return string
function shared_copies.path(project)
  return checkout.clone_dir(project.root) .. "/shared-entries.json"
end

---@param project Project
---@return table<string, CopyHolder> by the entry's id
function shared_copies.read(project)
  local holders = checkout.git_folder(project.root) and state.read(shared_copies.path(project))
    or {}
  for id, holder in pairs(holders) do
    if type(holder) ~= "table" then
      holders[id] = nil
    end
  end
  return holders
end

---@param project Project
---@param root string
---@return CopyHolder
function shared_copies.holder(project, root)
  if root == project.main_root then
    return {}
  end
  return { root = root, stamp = fs.stamp(root .. "/.git") }
end

---@param project Project
---@param changes table<string, CopyHolder|false> false makes an entry the local store's own
function shared_copies.mark(project, changes)
  local path = shared_copies.path(project)
  if not (next(changes) and checkout.git_folder(project.root)) then
    return
  end
  local _ <close> = failure.check(state.lock(path))
  local holders, differs = shared_copies.read(project), false
  for id, holder in pairs(changes) do
    differs = differs or holder ~= false or holders[id] ~= nil
    holders[id] = holder or nil
  end
  if differs then
    failure.check(state.write(path, holders))
  end
end

---@param holder CopyHolder
---@return boolean
function shared_copies.is_gone(holder)
  return holder.root ~= nil and fs.stamp(holder.root .. "/.git") ~= holder.stamp
end

---@alias CopyStanding "held"|"removed"|"orphaned"

---Gives a function that says what has become of a copy's original. It reads each checkout once.
---@param project Project
---@return fun(id: string, holder: CopyHolder): CopyStanding
function shared_copies.judge(project)
  local entries_at = {} ---@type table<string, table<string, Entry>|false>
  return function(id, holder)
    local root = holder.root or project.main_root
    if shared_copies.is_gone(holder) then
      return "orphaned"
    end
    if entries_at[root] == nil then
      local found = memory.read(stores.team(project, root))
      local is_known = found.state ~= "unreadable" and found.state ~= "conflict"
      entries_at[root] = is_known and document.by_id(document.entries(found.text))
    end
    local entries = entries_at[root]
    if entries and not entries[id] then
      return "removed"
    end
    return "held"
  end
end

return shared_copies
