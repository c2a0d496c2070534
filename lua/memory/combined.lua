-- Puts the stores together into the memory that agents get. Reading never writes, and starts
-- libgit2 only for a MEMORY.md that differs from its journal.
local document = require("memory.document")
local fs = require("base.fs")
local memory = require("memory")
local memory_file = require("memory.file")
local patch = require("memory.patch")
local retired = require("memory.retired")
local shared_copies = require("memory.shared_copies")
local stores = require("memory.stores")
local tables = require("base.tables")

---@class ScopedEntry: Entry
---@field scope Scope

---One store, as it was read.
---@class MemoryLayer
---@field store MemoryStore
---@field found Memory
---@field entries Entry[] all that it holds
---@field hidden table<Entry, true> those that are retired
---@field given Entry[] those that agents get from it, and from no layer before it
---@field is_read_only? boolean it belongs to the branch that another checkout is on
---@field has_doubles? boolean a union merge may have repeated an entry in a section, so it is given once

---The state, the path and the origin are those of the checkout's own MEMORY.md.
---@class ScopedMemory: Memory
---@field entries ScopedEntry[] those of `text`
---@field layers MemoryLayer[] the checkout's own first; the last two are the local and the personal one
---@field retirements Retirement[] those that stand, the clone's first
---@field team_list Retirement[] all the lines of the committed list
---@field holders table<string, CopyHolder> of the local entries that are copies
---@field troubles Finding[] with files other than the checkout's own MEMORY.md and journal

local combined = {}

---The id that an entry shares with its repetitions.
---@param entry Entry
---@return string
function combined.base_id(entry)
  return entry.id:match("^%x+")
end

---@param own MemoryStore
---@return MemoryLayer
local function read_layer(own)
  local found = memory.read(own)
  local entries = found.text ~= "" and document.entries(found.text) or {}
  return { store = own, found = found, entries = entries, hidden = {}, given = {} }
end

---A linked worktree reads the main checkout's memory until git can bring it.
---@param project Project
---@param own MemoryLayer
---@return MemoryLayer?
local function main_layer(project, own)
  if project.main_root == project.root then
    return nil
  end
  local main = stores.team(project, project.main_root)
  local path, has_own = memory.path(main), own.found.state ~= "none"
  -- Most often the two are the same file, which spares reading git's index.
  local content = memory_file.read(main)
  if has_own and (content == "" or content == memory_file.read(own.store)) then
    return nil
  end
  local is_tracked = content ~= "" and stores.is_indexed(main.root, path)
  if has_own and is_tracked then
    return nil
  end
  local layer = read_layer(main)
  layer.is_read_only = is_tracked or content == ""
  return layer
end

---Only a person can have put an entry back into a file that git does not have.
---@param layer MemoryLayer
---@param retirements Retirement[]
local function hide_retired(layer, retirements)
  local own, by_id, is_indexed = layer.store, {}, nil
  local present = document.by_id(layer.entries)
  for _, line in ipairs(retirements) do
    if present[line.id] and own.scope == "local" then
      -- The clone's own retirements have taken their entries out of its store.
      by_id[line.id] = by_id[line.id] or not line.text
    elseif present[line.id] and line.removed_at == own.root then
      if is_indexed == nil then
        is_indexed = stores.is_indexed(own.root, memory.path(own))
      end
      by_id[line.id] = by_id[line.id] or is_indexed
    else
      by_id[line.id] = true
    end
  end
  for _, entry in ipairs(layer.entries) do
    layer.hidden[entry] = by_id[entry.id] or by_id[combined.base_id(entry)] or nil
  end
end

---The first layer keeps its text, but for what is retired and what a merge has put in twice.
---@param layer MemoryLayer
---@return string rendering
local function first_text(layer)
  local left_out, met = {}, {}
  for _, entry in ipairs(layer.entries) do
    local place = combined.base_id(entry) .. entry.section
    if met[place] and layer.has_doubles == nil then
      layer.has_doubles = fs.kind(layer.store.memory_dir .. "/.gitattributes") ~= nil
    end
    if layer.hidden[entry] or (met[place] and layer.has_doubles) then
      table.insert(left_out, { id = entry.id })
    else
      table.insert(layer.given, entry)
    end
    met[place] = true
  end
  return patch.apply(layer.found.text, patch.of({ retire = left_out })).text
end

---@param project Project
---@param seen ScopedMemory with the first layer's text
---@return table<string, Scope> of the entries that were added, by id
local function add_other_layers(project, seen)
  local additions, judge = {}, shared_copies.judge(project)
  local in_first = document.by_id(seen.layers[1].entries)
  for index = 2, #seen.layers do
    local layer = seen.layers[index]
    for _, entry in ipairs(layer.entries) do
      local holder = layer.store.scope == "local" and seen.holders[entry.id]
      local is_outdated = holder and (in_first[entry.id] or judge(entry.id, holder) == "removed")
      if not (layer.hidden[entry] or is_outdated) then
        table.insert(additions, {
          text = entry.text,
          section = entry.section,
          at_top = entry.section == "",
          layer = layer,
          entry = entry,
        })
      end
    end
  end
  local applied, scope_of = patch.apply(seen.text, patch.of({ add = additions })), {}
  seen.text = applied.text
  for _, added in
    ipairs(applied.done.add --[[@as table[] ]])
  do
    table.insert(added.layer.given, added.entry)
    scope_of[document.id_of(added.text)] = added.layer.store.scope
  end
  return scope_of
end

---A store that cannot be read takes no other away from agents.
---@param seen ScopedMemory
local function note_troubles(seen)
  for index = 2, #seen.layers do
    local found, scope = seen.layers[index].found, seen.layers[index].store.scope
    if found.problem and scope == "local" and not seen.problem then
      seen.problem, seen.remedy = found.problem, found.remedy -- passes write there
    elseif found.problem then
      local problem = ("Some %s memory is unreadable: %s"):format(scope, found.problem)
      table.insert(seen.troubles, { problem = problem, remedy = found.remedy })
    elseif found.state == "conflict" then
      local problem = found.path .. " has conflict markers, so agents get only its journal"
      table.insert(seen.troubles, { problem = problem, remedy = "Resolve the conflict." })
    end
  end
end

---Never throws. It takes some milliseconds, so a serving engine does it in a job.
---@param project Project
---@return ScopedMemory
function combined.read(project)
  local own, of_clone = read_layer(stores.team(project)), read_layer(stores.of_clone(project))
  local seen = tables.merge(own.found) --[[@as ScopedMemory]]
  seen.layers = { own, main_layer(project, own) }
  tables.extend(seen.layers, { of_clone, read_layer(stores.personal(project)) })
  seen.holders = of_clone.entries[1] and shared_copies.read(project) or {}

  local team_list, problem = retired.read(own.store)
  seen.team_list, seen.troubles = team_list, {}
  if problem and not seen.problem then
    local remedy = "Mend that file; until then agents may get entries that the team has retired."
    table.insert(seen.troubles, { problem = problem, remedy = remedy })
  end
  seen.retirements = retired.standing(tables.joined(retired.read(of_clone.store), team_list))
  if seen.state == "unreadable" then
    seen.entries = {}
    return seen
  end

  for _, layer in ipairs(seen.layers) do
    if layer.store.scope ~= "personal" then
      hide_retired(layer, seen.retirements)
      seen.paths = tables.merge(layer.found.paths, seen.paths)
    end
  end
  seen.text = first_text(own)
  local scope_of = add_other_layers(project, seen)
  local entries = seen.text == own.found.text and own.entries or document.entries(seen.text)
  for _, entry in
    ipairs(entries --[[@as ScopedEntry[] ]])
  do
    entry.scope = scope_of[entry.id] or "team"
  end
  seen.entries = entries --[[@as ScopedEntry[] ]]
  note_troubles(seen)
  if seen.state == "none" and seen.text ~= "" then
    seen.state = "healthy"
  end
  return seen
end

---@param seen ScopedMemory
---@param scope Scope
---@return MemoryLayer layer for the team, the checkout's own
function combined.layer(seen, scope)
  local places = { team = 1, ["local"] = #seen.layers - 1, personal = #seen.layers }
  return seen.layers[places[scope]]
end

---@param seen ScopedMemory
---@return table<string, Retirement> by id, those that stand in the committed list
function combined.retired_by_team(seen)
  return tables.by_key(retired.standing(seen.team_list), "id")
end

return combined
