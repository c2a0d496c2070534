-- The only way in for a skill or a candidate. Each function waits for a lock and syncs, so a serving
-- engine runs it in a job.
local clock = require("base.clock")
local failure = require("base.failure")
local filepath = require("base.filepath")
local format = require("skills.format")
local fs = require("base.fs")
local injection = require("policy.injection")
local library = require("skills.library")
local likeness = require("skills.likeness")
local material = require("skills.material")
local policy = require("policy")
local progress = require("skills.progress")
local redact = require("redact")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local uv = require("luv")

local writer = {}

---Git would offer to commit what a killed write left beside the skills.
---@param project Project
local function remove_abandoned(project)
  for _, name in ipairs(fs.list(project.skills_dir)) do
    local path = library.skill_path(project, name)
    if not fs.kind(path) and store.check(project, path) and fs.remove_abandoned(path) then
      fs.rmdir(filepath.parent(path)) -- refused unless it is empty
    end
  end
end

---Held from the look at what exists to the write, so that two processes cannot both find room.
---@param project Project
---@return HeldLock
local function take_lock(project)
  local held = failure.check(store.lock(project, project.memory_dir .. "/skills"))
  remove_abandoned(project)
  return held
end

---The skill as it would be written: redacted, tidied, and citing only sessions that exist.
---@param project Project
---@param draft Skill
---@param by_request boolean
---@return Skill
local function prepare(project, draft, by_request)
  ---@param source string
  local function cleaned(source)
    return redact.or_fail(project, text.clean(source), by_request)
  end
  return {
    name = text.trim(cleaned(draft.name)),
    description = text.collapse(cleaned(draft.description)),
    body = text.trim(cleaned(draft.body)),
    reason = text.ellipsize(
      text.collapse(cleaned(draft.reason or "")),
      tuning.skills(project).reason_chars
    ),
    evidence = tables.filter_map(
      material.archives_of(project, draft.evidence or {}),
      function(archive)
        return archive.id
      end
    ),
  }
end

---@param project Project
---@param name string
---@param others StoredSkill[]
---@return string? problem
local function name_clash(project, name, others)
  local holder = library.holder_of(project, name, others)
  return holder
    and ("the %s %s already exists"):format(
      holder.candidate and "candidate" or "skill",
      text.printable(filepath.within(holder.path, project.root) or holder.path)
    )
end

---@param project Project
---@param skill Skill
---@param others StoredSkill[] what it must not replace or repeat
---@param circumstances { candidate: boolean?, approved: boolean? }
---@return SkillReviewAnswer
local function review(project, skill, others, circumstances)
  local limits = tuning.skills(project)
  local problem = format.problem(skill, limits) or name_clash(project, skill.name, others)
  if problem then
    return { action = "refuse", reason = problem }
  end
  local facts = tables.merge(circumstances, {
    name = skill.name,
    description = skill.description,
    body = skill.body,
    evidence = skill.evidence,
    injection = injection.find(
      project,
      table.concat({ skill.name, skill.description, skill.body }, "\n\n")
    ),
    similar = tables.first(likeness.rank(skill, others), limits.similar),
    settings = project.settings,
    now = clock.now(),
  })
  local verdict = policy.decide(project, "skill_review", facts)
  if facts.injection and verdict.action ~= "refuse" then
    return policy.ask_shipped("skill_review", facts)
  end
  return verdict
end

---@param project Project
---@param path string
---@param content string
local function create(project, path, content)
  -- A person takes no lock, so look once more.
  failure.check(not uv.fs_lstat(path), path .. " already exists")
  failure.check(store.replace(project, path, content))
end

---@param project Project
---@param proposal Proposal
---@param by_request boolean
---@return SkillOutcome
function writer.propose(project, proposal, by_request)
  local skill = prepare(project, proposal, by_request)
  local _ <close> = take_lock(project)
  local verdict = review(project, skill, library.all(project), { candidate = proposal.candidate })
  ---@type SkillOutcome
  local result = {
    outcome = "refused",
    name = format.is_name(skill.name) and skill.name or nil,
    reason = verdict.reason,
  }
  if verdict.action == "publish" then
    result.outcome, result.path = "created", library.skill_path(project, skill.name)
    create(project, result.path, format.render(skill))
  elseif verdict.action == "candidate" then
    result.outcome, result.path = "candidate", library.candidate_path(project, skill.name)
    create(project, result.path, format.render_candidate(skill))
  end
  return result
end

---@param project Project
---@param name string as a person typed it
---@return StoredSkill
local function find_candidate(project, name)
  failure.check(format.is_name(name), format.describe_bad_name(name))
  local candidate = library.candidate(project, name)
  if not candidate then
    local names = tables.filter_map(library.candidates(project), function(other)
      return other.name
    end)
    local choice = #names > 0 and "choose from " .. table.concat(names, ", ") or "none is waiting"
    failure.raise("there is no candidate %s; %s", name, choice)
  end
  return candidate --[[@as StoredSkill]]
end

---@param project Project
---@param candidate StoredSkill
local function remove(project, candidate)
  failure.check(store.check(project, filepath.parent(candidate.path)))
  failure.check(fs.unlink(candidate.path))
  failure.check(fs.sync_parent(candidate.path))
end

---@param project Project
---@param name string
---@return string path of the skill
function writer.approve(project, name)
  find_candidate(project, name) -- taking the lock makes files, and a wrong name must make none
  local _ <close> = take_lock(project)
  local candidate = find_candidate(project, name)
  failure.check(not candidate.unreadable, candidate.unreadable)
  local skill, path = prepare(project, candidate, true), library.skill_path(project, name)
  local content = format.render(skill)
  -- An approval that was cut off may have got this far already.
  if store.read(project, path) ~= content then
    local verdict = review(project, skill, library.skills(project), { approved = true })
    if verdict.action == "refuse" then
      failure.raise(
        "%s cannot be approved: %s. Edit %s, or reject it.",
        name,
        verdict.reason,
        candidate.path
      )
    end
    create(project, path, content)
  end
  remove(project, candidate)
  return path
end

---@param project Project
---@param name string
function writer.reject(project, name)
  local candidate = find_candidate(project, name)
  remove(project, candidate)
  local description = redact.text(project, candidate.description)
  progress.add_rejected(
    project,
    { name = name, description = text.ellipsize(description, format.MAX_DESCRIPTION_CHARS) }
  )
end

return writer
