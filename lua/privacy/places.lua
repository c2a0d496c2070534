-- The projects that may hold something of a session. It blocks.
local checkout = require("place.checkout")
local fs = require("base.fs")
local gather = require("archive.gather")
local hosts = require("hosts")
local state = require("place.state")
local tables = require("base.tables")
local user = require("place.user")
local whereabouts = require("session.whereabouts")
local worktrees = require("place.repository.worktrees")

local places = {}

---@param id string
---@return string[] roots those that the state folder names; some may be gone
local function noted_roots(id)
  local roots = {}
  for _, host in ipairs(hosts.all()) do
    local known = whereabouts.find(host.name, id)
    if known then
      table.insert(roots, checkout.root_of(known.began))
    end
  end
  for _, folder in ipairs(fs.paths_in(user.project_states())) do
    local note = state.read(folder .. "/host-settings.json")
      or state.read(folder .. "/checkout.json")
    if note and type(note.root) == "string" then
      table.insert(roots, note.root)
    end
  end
  return roots
end

---@param project Project comes first, and lends the others its settings
---@param id string
---@return Project[]
function places.of(project, id)
  local projects, seen = {}, {}
  for _, root in ipairs(tables.extend(worktrees.roots(project.root), noted_roots(id))) do
    for _, own in ipairs({ root, checkout.main_of(root) }) do
      if not seen[own] then
        seen[own] = true
        table.insert(projects, tables.merge(project, checkout.at(own)))
      end
    end
  end
  return tables.extend(projects, gather.sources(project))
end

return places
