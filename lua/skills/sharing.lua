-- Gives each checkout of a clone the skills of the others. Hosts read only their own checkout, so
-- the originals are gathered, and it gets copies. It blocks.
local bundle = require("skills.bundle")
local checkout = require("place.checkout")
local copies = require("skills.copies")
local errors = require("project.errors")
local failure = require("base.failure")
local filepath = require("base.filepath")
local gathering = require("skills.gathering")
local homes = require("skills.homes")
local library = require("skills.library")
local rejections = require("skills.rejections")
local state = require("place.state")
local survey = require("skills.survey")
local tables = require("base.tables")

local sharing = {}

---One skill that cannot be copied holds up no other.
---@param project Project
---@param action function
---@return boolean done
local function attempt(project, action, ...)
  local ok, problem = failure.try(action, ...)
  if not ok then
    errors.record(project, "autolearn", ("cannot share between worktrees: %s"):format(problem))
  end
  return ok
end

---The caller holds `homes.lock`.
---@param project Project
---@param everywhere? boolean what the other linked worktrees hold is gathered too
function sharing.update_locked(project, everywhere)
  if not homes.are_several(project) then
    return
  end
  local main = checkout.main(project)
  local seen = { [main.root] = survey.look_at(project, main) }
  local originals = gathering.originals(project, seen[main.root].entries)
  local linked = everywhere and homes.linked(project) or {}
  for _, home in ipairs(tables.joined({ project }, linked)) do
    if not seen[home.root] then
      seen[home.root] = survey.look_at(project, home)
      attempt(project, gathering.candidates, home)
      attempt(project, rejections.gather, home)
    end
  end
  for _, root in ipairs(tables.sorted_keys(seen)) do
    for _, entry in pairs(seen[root].entries) do
      if attempt(project, gathering.skill, project, entry, originals) then
        survey.note(seen[root].looks, entry)
      end
    end
  end
  local here = seen[project.root]
  attempt(project, gathering.withdraw, project, here.looks, originals)
  for _, name in ipairs(copies.wanted(project, here.entries, here.looks, originals)) do
    attempt(project, copies.update, project, name, here.entries[name], originals[name], here.looks)
  end
  for _, look in pairs(seen) do
    state.note(look.record, look.looks)
  end
end

---A failure is logged.
---@param project Project
---@param everywhere? boolean
function sharing.update(project, everywhere)
  if homes.are_several(project) then
    attempt(project, function()
      local _ <close> = homes.lock(project)
      sharing.update_locked(project, everywhere)
    end)
  end
end

---@param project Project
---@param skill StoredSkill
---@return StoredSkill original itself, unless it is a copy
function sharing.original_of(project, skill)
  local entry = library.entry_of(project, skill.path)
  if not bundle.mark_of(entry) or library.is_tracked(skill.path) then
    return skill
  end
  for _, home in ipairs({ homes.shelf(project), checkout.main(project) }) do
    local original = library.holder_of(home, filepath.name(entry))
    if original and not bundle.mark_of(library.entry_of(home, original.path)) then
      return original
    end
  end
  return skill
end

---Lets git see a copy.
---@param project Project
---@param name string
---@return string folder
function sharing.reveal(project, name)
  sharing.update(project, true)
  local entry = library.entry_of(project, library.named(project, name).path)
  if not bundle.mark_of(entry) then
    failure.raise("%s is no copy, so git can see it already: %s", name, entry)
  end
  local _ <close> = homes.lock(project)
  bundle.mark(entry, nil)
  return entry
end

return sharing
