-- What a person is shown of a project's skills, as data. It blocks.
local bundle = require("skills.bundle")
local clock = require("base.clock")
local failure = require("base.failure")
local library = require("skills.library")
local rejections = require("skills.rejections")
local retirement = require("skills.retirement")
local revision = require("skills.revision")
local sharing = require("skills.sharing")
local store = require("place.store")
local tables = require("base.tables")
local usage = require("skills.usage")

local overview = {}

---@param skill StoredSkill
---@return table
local function basics(skill)
  return {
    name = skill.name,
    description = skill.description,
    path = skill.path,
    evidence = skill.evidence,
    reason = skill.reason,
    unreadable = skill.unreadable,
    ignored = skill.ignored,
  }
end

---@param project Project
---@return table[]
local function skills_in(project)
  local counts = usage.read(project)
  return tables.filter_map(library.skills(project), function(skill)
    local count = counts[skill.name] or { uses = 0 }
    return tables.merge(basics(skill), {
      uses = count.uses,
      last_used = count.last_used and clock.iso(count.last_used),
      copy = bundle.mark_of(library.entry_of(project, skill.path)) and true,
    })
  end)
end

---@param project Project
---@param candidate StoredSkill
---@return table
local function candidate_in(project, candidate)
  local shown = basics(candidate)
  if candidate.revises then
    local skill = library.holder_of(project, candidate.name)
    local revised = skill and sharing.original_of(project, skill)
    shown.revises = revised and revised.path or library.skill_path(project, candidate.name)
    shown.diff = revised and revision.diff(revised, candidate)
    shown.outdated = not revised or revision.digest(revised) ~= candidate.revises
  end
  return shown
end

---@param project Project
---@return table<"skills"|"candidates"|"unused"|"retired"|"rejected", table[]>
function overview.read(project)
  failure.check(store.check(project, project.skills_dir))
  failure.check(store.check(project, library.candidates_dir(project)))
  sharing.update(project, true)
  return {
    skills = skills_in(project),
    candidates = tables.filter_map(library.candidates(project), function(candidate)
      return candidate_in(project, candidate)
    end),
    unused = retirement.proposed(project),
    retired = tables.filter_map(retirement.all(project), function(skill)
      return { name = skill.name, description = skill.description, path = skill.path }
    end),
    rejected = tables.filter_map(rejections.all(project), function(skill)
      return { name = skill.name, description = skill.description, revision = skill.digest and true }
    end),
  }
end

return overview
