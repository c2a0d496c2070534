-- Brings back the whole memory as it was after a change, or one entry. It blocks.
local combined = require("memory.combined")
local document = require("memory.document")
local failure = require("base.failure")
local journals = require("memory.journal")
local memory = require("memory")
local merging = require("memory.merging")
local patch = require("memory.patch")
local retired = require("memory.retired")
local scopes = require("memory.scopes")
local shared_copies = require("memory.shared_copies")
local stores = require("memory.stores")
local tables = require("base.tables")
local timeline = require("memory.timeline")
local upkeep = require("memory.upkeep")
local writer = require("memory.writer")

---@class Restored
---@field changed boolean
---@field warning? string
---@field added ScopedEntry[]
---@field removed ScopedEntry[]

local restoring = {}

-- Such a record only takes in what was there already.
local AS_FOUND = tables.set({ "file", "journal", "edit", "checkout", "rotation" })
-- And these only move or copy entries between the stores.
local MOVES = tables.set({ "share", "worktree" })

---@param one StoreHistory
---@param later LoggedChange[] its changes since
---@return string rendering
local function text_before(one, later)
  local index = #one.records - #later
  if index == 0 and AS_FOUND[one.records[1].by] then
    index = 1
  end
  return journals.fold(one.records, index)
end

---What the user did to the personal memory from other projects stays.
---@param layer MemoryLayer
---@param earlier string
---@param later LoggedChange[]
---@return string rendering
local function keeping_other_projects(layer, earlier, later)
  local touched = {}
  for _, change in ipairs(later) do
    if change.record.project ~= layer.store.main_root then
      tables.extend(touched, tables.joined(change.added, change.removed))
    end
  end
  local gone, come = document.difference(layer.found.text, earlier)
  local undoing =
    { add = document.without(gone, touched), retire = document.without(come, touched) }
  return patch.apply(layer.found.text, patch.of(undoing)).text
end

---Going back to a change in one store does not undo a pull or an edit in another.
---@param author Author
---@param target TimelineChange
---@param histories StoreHistory[]
---@param since LoggedChange[]
---@return table<MemoryLayer, Written>
local function replace_texts(author, target, histories, since)
  local results = {}
  for _, one in ipairs(histories) do
    local later, is_due = {}, one == target.of
    for _, change in ipairs(since) do
      if change.layer == one.layer then
        table.insert(later, change)
        is_due = is_due or not AS_FOUND[change.record.by]
      end
    end
    if is_due then
      local earlier = text_before(one, later)
      if one.layer.store.scope == "personal" then
        earlier = keeping_other_projects(one.layer, earlier, later)
      end
      results[one.layer] = writer.replace(one.layer.store, author, earlier)
    end
  end
  return results
end

---An entry's first change since tells whether it was in force before.
---@param since LoggedChange[]
---@return table<string, boolean> by id; absent if it has not changed
local function was_in_force(since)
  local was = {}
  ---@param entries Entry[]
  ---@param stood boolean
  local function note(entries, stood)
    for _, entry in ipairs(entries) do
      if was[entry.id] == nil then
        was[entry.id] = stood
      end
    end
  end
  for _, change in ipairs(since) do
    if not MOVES[change.record.by] then
      note(change.removed, true)
      if not AS_FOUND[change.record.by] then
        note(change.added, false)
      end
    end
  end
  return was
end

---Makes the lists agree with the texts that were put back.
---@param project Project
---@param author Author
---@param before ScopedMemory
---@param was table<string, boolean>
---@return table<string, true> ids of the team's entries that this concerns
local function correct_lists(project, author, before, was)
  local now, listed, for_team = combined.read(project), { hidden = {}, shown = {} }, {}
  local lines, back, stored = {}, {}, {}
  for _, layer in ipairs(now.layers) do
    local had = document.by_id(combined.layer(before, layer.store.scope).entries)
    for _, entry in ipairs(layer.entries) do
      stored[entry.id] = layer.store.scope
      if was[entry.id] and layer.hidden[entry] and had[entry.id] then
        table.insert(listed.shown, { id = entry.id, text = entry.text })
      end
      back[entry.id] = was[entry.id] or nil
      for_team[entry.id] = for_team[entry.id] or (layer == now.layers[1] and back[entry.id])
    end
  end
  for _, entry in ipairs(before.entries) do
    local must_hide = was[entry.id] == false and stored[entry.id] == "team"
    local is_gone = not stored[combined.base_id(entry)] and entry.scope ~= "personal"
    if must_hide or is_gone then
      local line = retired.of("dropped", entry, entry.scope)
      table.insert(lines, line)
      if must_hide then
        table.insert(listed.hidden, { id = entry.id, text = entry.text })
      elseif entry.scope == "team" then
        line.removed_at, for_team[entry.id] = project.root, true
      end
    end
  end
  local of_clone = stores.of_clone(project)
  if listed.hidden[1] or listed.shown[1] then
    writer.apply(of_clone, author, patch.of(), listed)
  end
  retired.append(of_clone, tables.extend(lines, retired.lifting(now.retirements, back)))
  return for_team
end

---An entry whose sharing is undone is the local store's own again.
---@param project Project
---@param since LoggedChange[]
local function take_back_shared(project, since)
  local own = {}
  for _, change in ipairs(since) do
    for _, entry in ipairs(change.record.by == "share" and change.added or {}) do
      own[entry.id] = false
    end
  end
  shared_copies.mark(project, own)
end

---@param project Project
---@param session string?
---@param number integer of a change
---@return Restored
function restoring.to_change(project, session, number)
  stores.move_into_git(project)
  local before = combined.read(project)
  local changes, histories = timeline.read(before)
  local place = changes[1] and number - changes[1].number + 1 or 0
  if not changes[place] then
    failure.raise("No change has the number %d; the log shows those that are kept.", number)
  end
  memory.must_be_readable(before)

  local author, since =
    { by = "restore", session = session }, timeline.differences(changes, place + 1)
  local results = replace_texts(author, changes[place], histories, since)
  take_back_shared(project, since)
  local for_team = correct_lists(project, author, before, was_in_force(since))
  local team = before.layers[1]
  if results[team] and (results[team].changed or before.team_list[1]) then
    merging.accompany(team.store, for_team, true)
  end
  upkeep.try_across_worktrees(project)

  local after = combined.read(project)
  ---@type Restored
  local restored = {
    changed = after.text ~= before.text,
    added = document.without(after.entries, before.entries),
    removed = document.without(before.entries, after.entries),
  }
  for _, written in pairs(results) do
    restored.changed = restored.changed or written.changed
    restored.warning = restored.warning or written.warning
  end
  return restored
end

---@param seen ScopedMemory
---@param id string
---@return { text: string, section: string?, scope: Scope? }?
local function last_known(seen, id)
  for _, layer in ipairs(seen.layers) do
    local entry = document.by_id(layer.entries)[id]
    if entry and layer.hidden[entry] then
      -- If only this clone has retired it, the team's files need no change.
      local is_shared = combined.retired_by_team(seen)[id]
      return tables.merge(entry, { scope = is_shared and layer.store.scope or "local" })
    end
  end
  local line = tables.by_key(seen.retirements, "id")[id]
  if line and line.text then
    return line
  end
  local found
  for _, change in ipairs(timeline.differences(timeline.read(seen), 1)) do
    local entry = document.by_id(change.removed)[id]
    if entry then
      found = tables.merge(entry, { scope = change.layer.store.scope })
    end
  end
  return found
end

---@param project Project
---@param session string?
---@param id string
---@return Restored
function restoring.one_entry(project, session, id)
  local seen = combined.read(project)
  memory.must_be_readable(seen)
  if document.by_id(seen.entries)[id] then
    return { changed = false, added = {}, removed = {} }
  end
  local missing = ("No removed entry has the id %s; the log shows those that are kept."):format(id)
  local entry = failure.check(last_known(seen, id), missing)
  local wanted = patch.of({ add = { { text = entry.text, section = entry.section } } })
  local scope = tables.set(stores.SCOPES)[entry.scope] and entry.scope or "local"
  local written = scopes.apply(project, { by = "restore", session = session }, wanted, scope)
  local added = document.without(combined.read(project).entries, seen.entries)
  return { changed = written.changed, warning = written.warning, added = added, removed = {} }
end

return restoring
