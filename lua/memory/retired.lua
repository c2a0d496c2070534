-- The lists of retired entries. A merge or an older branch can bring an entry's line back, so readers
-- leave out what these name. The team's is committed and holds only ids; the clone's has the texts too.
--
-- Lines are only added, and their order says nothing, so any two lists merge by union. Each retirement
-- has a mark of its own, and stands until a line "restored" has the same mark.
local digest = require("core.digest")
local failure = require("base.failure")
local json = require("base.json")
local plain_text = require("place.plain_text")
local store = require("place.store")
local stores = require("memory.stores")
local tables = require("base.tables")
local text = require("base.text")

---@alias RetirementKind
---| "forgotten"
---| "revised"
---| "dropped" # by a restore, so it may be learned again
---| "restored"

---@class Retirement
---@field kind RetirementKind
---@field id string the entry's
---@field mark string
---@field text? string this and the rest are only in the clone's list
---@field section? string
---@field scope? Scope
---@field successor? string the id of the entry that a revision made of it
---@field removed_at? string the root of the checkout whose MEMORY.md it was taken out of

local retired = {}

local KINDS = tables.set({ "forgotten", "revised", "dropped", "restored" })
local OPTIONAL_FIELDS = { "text", "section", "scope", "successor", "removed_at" }
local HEADER = "# Entries of MEMORY.md that are no longer in force, by id. Commit this file.\n"

---@param own MemoryStore the team's or the clone's
---@return string
function retired.path(own)
  return own.memory_dir .. (own.scope == "team" and "/retired.txt" or "/retired.jsonl")
end

---@param line string
---@return Retirement?
local function from_team(line)
  local kind, id, mark = line:lower():match("^%s*(%a+)%s+([%x-]+)%s*(%w*)")
  return KINDS[kind] and { kind = kind, id = id, mark = mark } or nil
end

---@param line string
---@return Retirement?
local function from_clone(line)
  local found = json.decode(line)
  if type(found) ~= "table" or type(found.id) ~= "string" or type(found.mark) ~= "string" then
    return nil
  end
  for _, field in ipairs(OPTIONAL_FIELDS) do
    if type(found[field]) ~= "string" then
      found[field] = nil
    end
  end
  return KINDS[found.kind] and found or nil
end

---@param own MemoryStore
---@return Retirement[] lines oldest first
---@return string? problem why there are none
function retired.read(own)
  local content, problem
  if own.scope == "team" then
    content, problem = plain_text.read(own, retired.path(own), store.MAX_BYTES)
  else
    content = store.read(own, retired.path(own)) -- a line that a crash tore need not be UTF-8
  end
  local decode = own.scope == "team" and from_team or from_clone
  return tables.filter_map(text.lines(plain_text.clean(content or "")), decode), problem
end

---@param line Retirement
---@return string
local function key_of(line)
  return line.id .. " " .. line.mark
end

---@param lines Retirement[] of any lists
---@return Retirement[] standing each once, as it came first
function retired.standing(lines)
  local settled = {}
  for _, line in ipairs(lines) do
    if line.kind == "restored" then
      settled[key_of(line)] = true
    end
  end
  return tables.filter(lines, function(line)
    local stands = not settled[key_of(line)]
    settled[key_of(line)] = true
    return stands
  end)
end

---@param kind RetirementKind
---@param entry Entry
---@param scope Scope
---@return Retirement
function retired.of(kind, entry, scope)
  return {
    kind = kind,
    id = entry.id,
    mark = digest.uuid():sub(1, 8),
    text = entry.text,
    section = entry.section,
    scope = scope,
  }
end

---@param standing Retirement[]
---@param ids table<string, any>
---@return Retirement[] lines that lift every retirement of those entries
function retired.lifting(standing, ids)
  return tables.filter_map(standing, function(line)
    return ids[line.id] and { kind = "restored", id = line.id, mark = line.mark } or nil
  end)
end

---@param own MemoryStore
---@param lines Retirement[]
function retired.append(own, lines)
  if not lines[1] then
    return
  end
  stores.prepare(own)
  local path, is_team = retired.path(own), own.scope == "team"
  local _ <close> = failure.check(store.lock(own, path))
  local before = store.read(own, path) or ""
  local parts = { before:find("[^\n]", -1) and "\n" or "" }
  if is_team and before == "" then
    table.insert(parts, HEADER)
  end
  for _, line in ipairs(lines) do
    table.insert(parts, (is_team and line.kind .. " " .. key_of(line) or json.encode(line)) .. "\n")
  end
  failure.check(store.append(own, path, table.concat(parts), { private = not is_team }))
end

---Gives the team's list what the clone's says of these entries.
---@param team MemoryStore
---@param ids table<string, any>
function retired.publish(team, ids)
  local has, known = {}, {}
  local lines, problem = retired.read(team)
  if problem then
    failure.raise("%s. Mend that file, then run `watchkeep memory share`.", problem)
  end
  for _, line in ipairs(lines) do
    has[line.kind .. key_of(line)], known[line.id] = true, true
  end
  local own = retired.read(stores.of_clone(team.owner))
  for _, line in ipairs(retired.standing(own)) do
    known[line.id] = true
  end
  -- What was retired and restored here, before the team heard of either, is no news to it.
  local news = tables.filter(own, function(line)
    return ids[line.id] and known[line.id] and not has[line.kind .. key_of(line)]
  end)
  retired.append(team, news)
end

return retired
