-- Takes each operation of a patch to the store that it belongs in. Work that no person asked for
-- leaves alone what git tracks, and the personal store. It blocks.
local barred = require("memory.barred")
local combined = require("memory.combined")
local document = require("memory.document")
local memory = require("memory")
local merging = require("memory.merging")
local patch = require("memory.patch")
local retired = require("memory.retired")
local shared_copies = require("memory.shared_copies")
local stores = require("memory.stores")
local tables = require("base.tables")
local writer = require("memory.writer")

---@class Routed: Written
---@field scope Scope where additions went
---@field refused { text: string }[] additions and revisions that would bring back what was forgotten

---What one change does to each store and list.
---@class ChangePlan
---@field seen ScopedMemory
---@field may_write table<MemoryLayer, boolean>
---@field by_essence table<MemoryLayer, table<string, Entry[]>>
---@field patches table<MemoryLayer, Patch>
---@field new_ids table<string, true> of the texts that it puts in force
---@field lines Retirement[] for the clone's list
---@field for_team table<string, true> the ids of which the team's list must hear
---@field listed ListChange

local routing = {}

local AUTOMATIC = tables.set({ "pass", "tool", "review" })

---Whether passes and the agent's tool write the checkout's own MEMORY.md.
---@param project Project
---@return boolean
function routing.passes_write_team(project)
  if project.settings.memorySharing == "auto" then
    return true
  end
  return project.main_root == project.root and not merging.belongs_to_git(project)
end

---@param project Project
---@param seen ScopedMemory
---@param is_automatic boolean
---@param scope Scope?
---@return ChangePlan
local function empty_plan(project, seen, is_automatic, scope)
  local allowed = {
    team = not is_automatic or scope == "team" or routing.passes_write_team(project),
    ["local"] = true,
    personal = not is_automatic or scope == "personal",
  }
  ---@type ChangePlan
  local plan = {
    seen = seen,
    may_write = {},
    by_essence = {},
    patches = {},
    new_ids = {},
    lines = {},
    for_team = {},
    listed = { hidden = {}, shown = {} },
  }
  for _, layer in ipairs(seen.layers) do
    local by_essence = {}
    for _, entry in ipairs(layer.entries) do
      local essence = patch.essence(entry.text)
      by_essence[essence] = tables.extend(by_essence[essence] or {}, { entry })
    end
    plan.may_write[layer] = allowed[layer.store.scope] and not layer.is_read_only
    plan.by_essence[layer], plan.patches[layer] = by_essence, patch.of()
  end
  return plan
end

---What stands for an entry in one layer: in its own, the entry and its doubles.
---@param plan ChangePlan
---@param layer MemoryLayer
---@param entry ScopedEntry
---@return Entry[] stored
---@return boolean is_all the layer holds it nowhere else
local function stored_as(plan, layer, entry)
  local alike = plan.by_essence[layer][patch.essence(entry.text)] or {}
  if layer ~= plan.seen.layers[1] or entry.scope ~= "team" then
    return alike, true
  end
  local same = tables.filter(alike, function(stored)
    return combined.base_id(stored) == combined.base_id(entry)
  end)
  local here = tables.filter(same, function(stored)
    return stored.section == entry.section and (layer.has_doubles or stored.id == entry.id)
  end)
  return here, #here == #same
end

---Plans a retirement or, with a text, a revision.
---@param plan ChangePlan
---@param entry ScopedEntry
---@param operation { id: string, text: string? }
local function take_out(plan, entry, operation)
  local kind = operation.text and "revised" or "forgotten"
  local is_placed, is_listed = not operation.text, {}
  for place, layer in ipairs(plan.seen.layers) do
    local own, is_written = plan.patches[layer], plan.may_write[layer]
    local all_stored, is_all = stored_as(plan, layer, entry)
    for _, stored in ipairs(all_stored) do
      if is_written and not is_placed then
        table.insert(own.revise, tables.merge(operation, { id = stored.id }))
        is_placed = true
      elseif is_written and operation.text then
        table.insert(own.retire, { id = stored.id })
      elseif is_written then
        table.insert(own.retire, tables.merge(operation, { id = stored.id }))
      end
      local stays = (is_written and not is_all)
        or (not is_written and layer.store.scope == "personal")
      if not (stays or plan.new_ids[stored.id] or is_listed[stored.id]) then
        local line = retired.of(kind, stored, layer.store.scope)
        line.successor = operation.text and document.id_of(operation.text)
        if not is_written then
          table.insert(plan.listed.hidden, { id = stored.id, text = stored.text })
        elseif layer.store.scope == "team" then
          line.removed_at = layer.store.root
          plan.for_team[stored.id] = place == 1 or nil
        end
        is_listed[stored.id] = true
        table.insert(plan.lines, line)
      end
    end
  end
  if not is_placed then
    local addition = tables.merge(operation, { section = entry.section, replaces = entry.id })
    addition.id = nil
    table.insert(plan.patches[combined.layer(plan.seen, "local")].add, addition)
  end
end

---Lifts the retirements of what is put in force again.
---@param plan ChangePlan
---@param operations { text: string }[]
---@param tells_team boolean
local function lift(plan, operations, tells_team)
  local ids, essences, revived = {}, {}, {}
  for _, operation in ipairs(operations) do
    local said = patch.tidy(operation.text)
    local essence = patch.essence(said)
    ids[document.id_of(said)], essences[essence] = true, true
    for _, layer in ipairs(plan.seen.layers) do
      for _, entry in ipairs(plan.by_essence[layer][essence] or {}) do
        if layer.hidden[entry] and not revived[essence] then
          table.insert(plan.listed.shown, { id = entry.id, text = entry.text })
          ids[entry.id], revived[essence] = true, true
        end
      end
    end
  end
  for _, line in ipairs(plan.seen.retirements) do
    ids[line.id] = ids[line.id] or (line.text and essences[patch.essence(line.text)])
  end
  for _, line in ipairs(retired.lifting(plan.seen.retirements, ids)) do
    table.insert(plan.lines, line)
    plan.for_team[line.id] = tells_team or nil
  end
end

---What is new is stored before anything is retired, so that a crash in between loses nothing.
---@param project Project
---@param author Author
---@param plan ChangePlan
---@param target MemoryLayer
---@return table<MemoryLayer, Written>
local function carry_out(project, author, plan, target)
  local results, of_clone = {}, combined.layer(plan.seen, "local")
  local order = tables.filter(plan.seen.layers, function(layer)
    return layer ~= target
  end)
  for _, layer in ipairs(tables.joined({ target }, order)) do
    local listed = layer == of_clone and (plan.listed.hidden[1] or plan.listed.shown[1])
    -- Any write to the target also takes in what was changed from outside.
    if layer == target or listed or patch.count(plan.patches[layer]) > 0 then
      results[layer] =
        writer.apply(layer.store, author, plan.patches[layer], listed and plan.listed or nil)
    end
  end
  retired.append(of_clone.store, plan.lines)

  local of_team = results[plan.seen.layers[1]]
  if of_team and (of_team.changed or next(plan.for_team)) then
    merging.accompany(stores.team(project), plan.for_team, not AUTOMATIC[author.by])
  end
  local own = {}
  for _, addition in ipairs(plan.patches[of_clone].add) do
    local id = document.id_of(patch.tidy(addition.text))
    if plan.seen.holders[id] then
      own[id] = false
    end
  end
  shared_copies.mark(project, own)
  return results
end

---An entry can come into force though its file already had it: it was retired, or an outdated copy.
---@param additions { text: string }[]
---@param stored { text: string }[] those that their store lacked
---@param missing { text: string }[] those that agents lacked
---@return { text: string }[]
local function newly_in_force(additions, stored, missing)
  local new = {}
  for _, addition in ipairs(tables.joined(missing, stored)) do
    new[patch.essence(addition.text)] = addition
  end
  return tables.filter_map(additions, function(addition)
    local essence = patch.essence(patch.tidy(addition.text))
    local added = new[essence]
    new[essence] = nil
    return added
  end)
end

---@param project Project
---@param author Author
---@param wanted Patch already redacted
---@param scope Scope? of the additions. An automatic author may name one only for a person.
---@return Routed
function routing.apply(project, author, wanted, scope)
  stores.move_into_git(project)
  local seen, is_automatic = combined.read(project), AUTOMATIC[author.by] == true
  memory.must_be_readable(seen)
  local plan, entries =
    empty_plan(project, seen, is_automatic, scope), tables.by_key(seen.entries, "id")
  local by_default = plan.may_write[seen.layers[1]] and "team" or "local"
  local target = combined.layer(seen, scope or by_default)
  local allowed, refused = wanted, {}
  if is_automatic and not (author.accepted or author.undoes_own) then
    allowed, refused = barred.without_forgotten(seen, wanted, author)
  end
  if not plan.may_write[combined.layer(seen, "personal")] then
    allowed = barred.without_personal(allowed, entries)
  end

  local expected = patch.apply(seen.text, allowed)
  local done = expected.done
  -- A person may want an entry in a scope of wider reach than the one that has it.
  local additions = is_automatic and (not scope or scope == "local") and done.add or allowed.add
  local new = tables.joined(additions, done.revise)
  for _, operation in ipairs(new) do
    plan.new_ids[document.id_of(patch.tidy(operation.text))] = true
  end
  for _, operation in ipairs(tables.joined(done.revise, done.retire)) do
    take_out(plan, entries[operation.id], operation)
  end
  tables.extend(plan.patches[target].add, additions)
  lift(plan, new, target == seen.layers[1])

  if not plan.may_write[seen.layers[1]] and patch.count(done) > 0 then
    require("memory.upkeep").record_team(project)
  end
  local results = carry_out(project, author, plan, target)
  done.add = newly_in_force(additions, results[target].done.add, done.add)
  local warning
  for _, layer in ipairs(seen.layers) do
    warning = warning or (results[layer] or {}).warning
  end
  return {
    text = expected.text,
    done = done,
    skipped = patch.count(wanted) - patch.count(done),
    changed = patch.count(done) > 0,
    warning = warning,
    scope = target.store.scope,
    refused = refused,
  }
end

return routing
