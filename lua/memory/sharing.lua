-- What is in force only in this clone, and its promotion to the team's files. It blocks.
-- `status` only counts, so what writes is loaded on use.
local checkout = require("place.checkout")
local combined = require("memory.combined")
local document = require("memory.document")
local failure = require("base.failure")
local memory = require("memory")
local memory_file = require("memory.file")
local patch = require("memory.patch")
local shared_copies = require("memory.shared_copies")
local stores = require("memory.stores")
local tables = require("base.tables")
local text = require("base.text")

---An addition has only `new`, a retirement only `old`, and a revision both.
---@class Unshared
---@field old? Entry which a MEMORY.md of the team's still has
---@field layer? MemoryLayer that one
---@field new? Entry

local sharing = {}

---@param seen ScopedMemory
---@return Entry[] entries in force here, and not for someone who clones this checkout
local function local_entries(seen)
  local entries = tables.filter(combined.layer(seen, "local").given, function(entry)
    local holder = seen.holders[entry.id]
    return not holder or shared_copies.is_gone(holder)
  end)
  local team, for_team = seen.layers[1], combined.retired_by_team(seen)
  local in_file ---@type table<string, Entry>?
  if team.found.kept > 0 then -- a checkout took them from the file, and only the journal has them
    in_file =
      document.by_id(document.entries(document.normalise(memory_file.read(team.store) or "")))
  end
  for _, entry in ipairs(team.given) do
    if for_team[entry.id] or (in_file and not in_file[entry.id]) then
      table.insert(entries, entry)
    end
  end
  return entries
end

---@param seen ScopedMemory
---@return Unshared[]
function sharing.unshared(seen)
  local entries, changes = local_entries(seen), {}
  local new, lines = document.by_id(entries), tables.by_key(seen.retirements, "id")
  local for_team = combined.retired_by_team(seen)
  ---An entry may have been revised several times since the team had it.
  ---@param id string?
  ---@return Entry?
  local function take_successor(id)
    local passed = {}
    while id and not (new[id] or passed[id]) do
      passed[id], id = true, (lines[id] or {}).successor
    end
    local found = new[id]
    if found then
      new[found.id] = nil
    end
    return found
  end
  for _, layer in ipairs(seen.layers) do
    local is_shared = layer.store.scope == "team" and not layer.is_read_only
    for _, entry in ipairs(is_shared and layer.entries or {}) do
      if layer.hidden[entry] and not for_team[combined.base_id(entry)] then
        table.insert(changes, { old = entry, layer = layer, new = take_successor(entry.id) })
      end
    end
  end
  for _, entry in ipairs(entries) do
    if new[entry.id] then
      table.insert(changes, { new = entry })
    end
  end
  return changes
end

---What the team has retired, and a merge has put into MEMORY.md again.
---@param seen ScopedMemory
---@return Entry[]
function sharing.brought_back(seen)
  local team, for_team = seen.layers[1], combined.retired_by_team(seen)
  return tables.filter(team.entries, function(entry)
    return team.hidden[entry] and for_team[combined.base_id(entry)]
  end)
end

---@param change Unshared
---@return { added: table?, removed: table? }
function sharing.as_data(change)
  return {
    added = change.new and { id = change.new.id, text = change.new.text },
    removed = change.old and { id = change.old.id, text = change.old.text },
  }
end

---@param seen ScopedMemory
---@param typed string[] ids; none for all
---@return Unshared[]
local function choose(seen, typed)
  local unshared, by_id, chosen = sharing.unshared(seen), {}, {}
  if not typed[1] then
    for _, entry in ipairs(sharing.brought_back(seen)) do
      table.insert(unshared, { old = entry, layer = seen.layers[1] })
    end
    return unshared
  end
  for _, entry in ipairs(combined.layer(seen, "local").given) do
    by_id[entry.id] = { new = entry } -- another worktree's too, if it is named
  end
  for _, change in ipairs(unshared) do
    for _, entry in pairs({ old = change.old, new = change.new }) do
      by_id[entry.id] = change
    end
  end
  local in_force, is_chosen = tables.by_key(seen.entries, "id"), {}
  for _, word in ipairs(typed) do
    local change, entry = by_id[word:lower()], in_force[word:lower()]
    if change and not is_chosen[change] then
      is_chosen[change] = true
      table.insert(chosen, change)
    elseif not change and not entry then
      local problem =
        "Nothing unshared has the id %s; `watchkeep memory` and /memory show list the ids."
      failure.raise(problem, text.quote(word))
    elseif not change and entry.scope == "personal" then
      failure.raise("Entry %s is personal. To give it to the team, use `memory add`.", entry.id)
    end
  end
  return chosen
end

---@param project Project
---@param session string?
---@param typed string[] ids; none for all
---@return Unshared[] shared
---@return string? warning
function sharing.share(project, session, typed)
  local merging, writer = require("memory.merging"), require("memory.writer")
  stores.move_into_git(project)
  local seen = combined.read(project)
  memory.must_be_readable(seen)
  local chosen, team = choose(seen, typed), seen.layers[1]
  if not chosen[1] then
    return chosen
  end

  local own, of_main, ids, holders = patch.of(), patch.of(), {}, {}
  for _, change in ipairs(chosen) do
    local old, new = change.old, change.new
    if old and new and change.layer == team then
      table.insert(own.revise, { id = old.id, text = new.text })
    elseif old then
      table.insert((change.layer == team and own or of_main).retire, { id = old.id })
    end
    if old then
      ids[old.id] = true
    end
    if new then
      table.insert(own.add, { text = new.text, section = new.section }) -- unless just revised
      ids[new.id], holders[new.id] = true, shared_copies.holder(project, project.root)
    end
  end
  local author = { by = "share", session = session }
  -- First, since a retirement no longer counts as unshared once the file has lost its entry.
  merging.accompany(team.store, ids, true)
  local written = writer.apply(team.store, author, own)
  if of_main.retire[1] then
    writer.apply(seen.layers[2].store, author, of_main)
  end
  if checkout.git_folder(project.root) then
    shared_copies.mark(project, holders)
    require("memory.upkeep").try_across_worktrees(project)
  else
    local moved = tables.filter_map(chosen, function(change)
      return change.new and { id = change.new.id }
    end)
    writer.apply(combined.layer(seen, "local").store, author, patch.of({ retire = moved }))
  end
  return chosen, written.warning
end

return sharing
