-- Which session each subagent, fork and handoff successor comes from. Making a session private
-- has to find them, also those that no archive links to it. All of this blocks.
local state = require("place.state")
local tables = require("base.tables")
local user = require("place.user")

---@alias Descent { session: string, parent: string }

local descent = {}

local KEPT = 5000

---@return string
local function folder()
  return user.state_dir() .. "/descent"
end

---@param id string
---@param parent string
function descent.note(id, parent)
  state.note(state.keyed_path(folder(), id, 32), { session = id, parent = parent })
end

---@return Descent[]
function descent.list()
  return tables.filter(state.read_all(folder()), function(note)
    return type(note.session) == "string" and type(note.parent) == "string"
  end)
end

---@param ids string[]
---@param known Descent[]
---@return Descent[] descendants of those sessions, each once and after its parent
function descent.below(ids, known)
  local children = {}
  for _, note in ipairs(known) do
    children[note.parent] = children[note.parent] or {}
    table.insert(children[note.parent], note)
  end
  local found, seen, queue = {}, tables.set(ids), tables.joined(ids, {})
  for _, id in ipairs(queue) do
    for _, note in ipairs(children[id] or {}) do
      if not seen[note.session] then
        seen[note.session] = true
        table.insert(found, note)
        table.insert(queue, note.session)
      end
    end
  end
  return found
end

function descent.prune()
  state.prune(folder(), KEPT)
end

return descent
