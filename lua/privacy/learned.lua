-- What has been learned from sessions. It may be right and in use, so it is left for a person to
-- remove. All of this blocks.
local archives = require("archive.store")
local library = require("skills.library")
local scopes = require("memory.scopes")
local tables = require("base.tables")

---@alias LearnedEntry { id: string, text: string, scope: Scope, project: string }
---@alias LearnedCandidate { name: string, project: string }

local learned = {}

---@param projects Project[] of which several may share an entry; the first is named
---@param ids string[]
---@return LearnedEntry[]
function learned.entries(projects, ids)
  local found, seen = {}, {}
  for _, project in ipairs(projects) do
    for _, entry in ipairs(scopes.learned_from(project, ids)) do
      local key = project.main_root .. "\0" .. entry.id
      if not seen[key] then
        seen[key] = true
        local shown =
          { id = entry.id, text = entry.text, scope = entry.scope, project = project.root }
        table.insert(found, shown)
      end
    end
  end
  return found
end

---Only a candidate says which sessions it comes from.
---@param projects Project[]
---@param ids string[]
---@return LearnedCandidate[]
function learned.candidates(projects, ids)
  local found, seen = {}, {}
  for _, project in ipairs(projects) do
    local names = tables.set(archives.names_of(project, ids))
    for _, candidate in ipairs(library.candidates(project)) do
      for _, name in ipairs(candidate.evidence or {}) do
        if names[name] and not seen[candidate.path] then
          seen[candidate.path] = true
          table.insert(found, { name = candidate.name, project = project.root })
        end
      end
    end
  end
  return found
end

return learned
