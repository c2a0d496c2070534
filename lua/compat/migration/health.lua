local documents = require("compat.migration.documents")
local earlier = require("place.earlier")
local filepath = require("base.filepath")
local fs = require("base.fs")
local skills = require("compat.migration.skills")
local store = require("place.store")
local tables = require("base.tables")

local REMEDY = "The next session moves it. What stays is a link, or clashes with what is there: "
  .. "compare the two and delete one."

---@param project Project
---@return Relocation[]
local function leftovers(project)
  local moves = tables.filter_map({ "MEMORY.md", "CONTEXT.md", "session-logs" }, function(name)
    return earlier.from_pi(project, name)
  end)
  for _, parent in ipairs(earlier.skill_folders(project)) do
    for _, name in ipairs(store.check(project, parent) and skills.names_in(parent) or {}) do
      table.insert(moves, { from = parent .. "/" .. name, to = project.skills_dir .. "/" .. name })
    end
  end
  return tables.filter(moves, function(move)
    return fs.kind(move.from)
  end)
end

---@type Health
return {
  order = 90,
  doctor = function(project)
    return tables.filter_map(leftovers(project), function(move)
      local inside, refusal = store.check(project, move.from)
      return {
        problem = ("%s has not been moved to %s."):format(
          filepath.within(move.from, project.root),
          filepath.within(move.to, project.root)
        ),
        remedy = inside and (documents.objection(project, move) or REMEDY) or refusal,
        advice = true,
      }
    end)
  end,
}
