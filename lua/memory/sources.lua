-- Where each entry came from. It outlasts the journal's rotation, and since it quotes conversations
-- it is kept in the state folder, never in the project. It blocks.
local clock = require("base.clock")
local document = require("memory.document")
local fs = require("base.fs")
local ledger = require("memory.ledger")
local patch = require("memory.patch")
local state = require("place.state")
local tables = require("base.tables")

---@class EntrySource
---@field by string as in the journal
---@field session? string
---@field time? string when it was stored
---@field quotation? Quotation

local sources = {}

local KEPT = 10000
local KINDS = { "add", "revise" }
-- The others move or bring back an entry that already has a source.
local ORIGINATORS = tables.set({ "pass", "review", "tool", "add" })

---@param project Project
---@return string
local function folder_of(project)
  return ledger.folder(project) .. "/sources"
end

---@param project Project
---@param said string an entry's text
---@return string
local function path_of(project, said)
  return ("%s/%s.json"):format(folder_of(project), document.id_of(patch.tidy(said)))
end

---@param wanted Patch
---@return Patch bare without the quotations, which no journal is to hold
function sources.without_quotations(wanted)
  local bare = tables.merge(wanted)
  for _, kind in ipairs(KINDS) do
    bare[kind] = tables.filter_map(wanted[kind], function(operation)
      local copy = tables.merge(operation)
      copy.quotation = nil
      return copy
    end)
  end
  return bare
end

---@param project Project
---@param author Author
---@param wanted Patch with its quotations
---@param done Patch what of it took effect
function sources.record(project, author, wanted, done)
  local quotations = {}
  for _, operation in ipairs(tables.joined(wanted.add, wanted.revise)) do
    quotations[patch.tidy(operation.text)] = operation.quotation
  end
  local new = ORIGINATORS[author.by] and tables.joined(done.add, done.revise) or {}
  for _, operation in ipairs(new) do
    state.note(path_of(project, operation.text), {
      by = author.by,
      session = author.session,
      time = clock.iso(),
      quotation = quotations[operation.text],
    })
  end
  if new[1] then
    state.prune(folder_of(project), KEPT)
  end
end

---@param project Project
---@param entry Entry
---@return EntrySource?
function sources.read(project, entry)
  return state.read(path_of(project, entry.text))
end

---@param project Project
---@param sessions string[]
---@return integer quotations that were erased
function sources.erase(project, sessions)
  local is_named, quotations = tables.set(sessions), 0
  for _, path in ipairs(fs.paths_in(folder_of(project))) do
    local source = state.read(path) or {}
    local is_removed = is_named[source.session] and fs.remove(path)
    if is_removed and source.quotation then
      quotations = quotations + 1
    end
  end
  return quotations
end

return sources
