-- The operations that a pass or an agent may not make.
local document = require("memory.document")
local history = require("memory.history")
local patch = require("memory.patch")
local tables = require("base.tables")

local barred = {}

---Release 1.0.0 kept no list, so only its records in the journal, which have no seal, tell.
---@param team MemoryStore
---@return Retirement[]
local function forgotten_earlier(team)
  local records, lines = history.read(team), {}
  for index, record in ipairs(records) do
    if record.by == "forget" and not record.seal and records[index - 1] then
      for _, entry in ipairs(select(2, document.difference(records[index - 1].text, record.text))) do
        table.insert(lines, { kind = "forgotten", id = entry.id, mark = "", text = entry.text })
      end
    end
  end
  return lines
end

---An old conversation still says what has since been forgotten or revised. A revision may go back to
---an earlier wording, as it is made with the later one in sight.
---@param seen ScopedMemory
---@param wanted Patch
---@param author Author
---@return Patch allowed
---@return { text: string }[] refused
function barred.without_forgotten(seen, wanted, author)
  local bars, refused = { add = {}, revise = {} }, {}
  local earlier = author.by == "pass" and wanted.add[1] and forgotten_earlier(seen.layers[1].store)
  for _, line in ipairs(tables.joined(seen.retirements, earlier or {})) do
    for _, key in ipairs({ line.id, line.text and patch.essence(line.text) }) do
      bars.add[key] = bars.add[key] or line.kind ~= "dropped"
      bars.revise[key] = bars.revise[key] or line.kind == "forgotten"
    end
  end
  local in_force = {}
  for _, entry in ipairs(seen.entries) do
    in_force[patch.essence(entry.text)] = true
  end
  local allowed = tables.merge(wanted)
  for kind, keys in pairs(bars) do
    allowed[kind] = tables.filter(wanted[kind], function(operation)
      local said = patch.tidy(operation.text)
      local essence = patch.essence(said)
      if in_force[essence] or not (keys[document.id_of(said)] or keys[essence]) then
        return true
      end
      table.insert(refused, operation)
      return false
    end)
  end
  -- The others were to be merged into the entry whose revision is refused.
  if wanted.retire_needs and #allowed.revise < #wanted.revise then
    allowed.retire = {}
  end
  return allowed, refused
end

---@param wanted Patch
---@param entries table<string, ScopedEntry>
---@return Patch
function barred.without_personal(wanted, entries)
  ---@param operation { id: string }
  ---@return boolean
  local function is_allowed(operation)
    return (entries[operation.id] or {}).scope ~= "personal"
  end
  local revise = tables.filter(wanted.revise, is_allowed)
  local retire = tables.filter(wanted.retire, is_allowed)
  if wanted.retire_needs and #revise < #wanted.revise then
    retire = {}
  end
  return tables.merge(wanted, { revise = revise, retire = retire })
end

return barred
