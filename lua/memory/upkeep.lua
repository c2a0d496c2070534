-- Keeps the stores in step with what happened outside them: edits, pulls, and worktrees that come
-- and go. It changes no file that git tracks, and it blocks.
local checkout = require("place.checkout")
local document = require("memory.document")
local errors = require("project.errors")
local failure = require("base.failure")
local fs = require("base.fs")
local journal = require("memory.journal")
local memory = require("memory")
local merge = require("memory.merge")
local merging = require("memory.merging")
local patch = require("memory.patch")
local retired = require("memory.retired")
local shared_copies = require("memory.shared_copies")
local stores = require("memory.stores")
local tables = require("base.tables")
local worktrees = require("place.repository.worktrees")
local writer = require("memory.writer")

local upkeep = {}

---@param project Project
---@return string[] roots
local function linked_worktrees(project)
  return tables.filter(worktrees.roots(project.root), function(root)
    return root ~= project.main_root and checkout.main_of(root) == project.main_root
  end)
end

---@param own MemoryStore
---@return Entry[]
local function entries_in(own)
  return document.entries(memory.read(own).text)
end

---Gives the team's journal the MEMORY.md that git has brought, which stays as it is. Reading then
---needs no git, and the log has a change to go back to.
---@param project Project
function upkeep.record_team(project)
  local team = stores.team(project)
  if fs.kind(memory.path(team)) and not merging.is_tracked(team, journal.path(team)) then
    writer.record(team)
  end
end

---Copies what a checkout has never committed. The others lack it, and a removal would lose it.
---@param project Project
---@param root string
local function copy_from(project, root)
  local team, of_clone = stores.team(project, root), stores.of_clone(project)
  local entries = entries_in(team)
  if not entries[1] then
    return
  end
  local known = entries_in(of_clone)
  if root ~= project.main_root then
    tables.extend(known, entries_in(stores.team(project, project.main_root)))
  end
  entries =
    document.without(entries, tables.extend(known, retired.standing(retired.read(of_clone))))
  local additions, holders = {}, {}
  for _, entry in ipairs(entries[1] and merge.never_committed(team, entries) or {}) do
    table.insert(additions, { text = entry.text, section = entry.section })
  end
  if additions[1] then
    local written = writer.apply(of_clone, { by = "worktree" }, patch.of({ add = additions }))
    for _, added in ipairs(written.done.add) do
      holders[document.id_of(added.text)] = shared_copies.holder(project, root)
    end
    shared_copies.mark(project, holders)
  end
end

---Drops the copies that no worktree needs, and keeps for good those whose worktree is gone.
---@param project Project
---@param has_worktrees boolean
local function settle_copies(project, has_worktrees)
  local judge, changes, unneeded = shared_copies.judge(project), {}, {}
  for id, holder in pairs(shared_copies.read(project)) do
    local standing, is_in_main = judge(id, holder), judge(id, {}) == "held"
    if is_in_main and has_worktrees then
      changes[id] = holder.root and {}
    elseif is_in_main or standing == "removed" then
      changes[id] = false
      table.insert(unneeded, { id = id })
    elseif standing == "orphaned" then
      changes[id] = false
    end
  end
  if unneeded[1] then
    writer.apply(stores.of_clone(project), { by = "share" }, patch.of({ retire = unneeded }))
  end
  shared_copies.mark(project, changes)
end

---@param project Project
local function across_worktrees(project)
  local roots = linked_worktrees(project)
  settle_copies(project, roots[1] ~= nil)
  -- Until git tracks the main checkout's file, every worktree reads it.
  local main = stores.team(project, project.main_root)
  if roots[1] and stores.is_indexed(main.root, memory.path(main)) then
    copy_from(project, main.root)
  end
  for _, root in ipairs(roots) do
    copy_from(project, root)
  end
end

---A failure is only logged, since the caller has come for something else.
---@param project Project
function upkeep.try_across_worktrees(project)
  local ok, problem = failure.try(across_worktrees, project)
  if not ok then
    errors.record(project, "memory", problem)
  end
end

---A project with nothing to keep in step is not written to.
---@param project Project
function upkeep.on_opening(project)
  stores.move_into_git(project)
  if checkout.git_folder(project.root) then
    if memory.read(stores.team(project)).origin == "checkout" then
      upkeep.record_team(project)
    end
    merging.follow_attributes(stores.team(project))
    across_worktrees(project)
  end
end

return upkeep
