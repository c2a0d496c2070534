-- Whether a skill or a revision may be written. It blocks.
local clock = require("base.clock")
local filepath = require("base.filepath")
local format = require("skills.format")
local injection = require("policy.injection")
local library = require("skills.library")
local likeness = require("skills.likeness")
local policy = require("policy")
local rejections = require("skills.rejections")
local retirement = require("skills.retirement")
local revision = require("skills.revision")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@class ReviewCircumstances
---@field candidate? boolean the model asks for a review
---@field approved? boolean
---@field revised? StoredSkill the skill that it corrects

local review = {}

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
---@param facts { name: string, other: string, likeness: Likeness?, commands: number?, change: number? }
---@return boolean
local function is_repeat(project, facts)
  return policy.preview(project, "skill_repeat", facts).repeats
end

---@param project Project
---@param skill Skill
---@param other Skill
---@return boolean
local function repeats_skill(project, skill, other)
  return skill.name == other.name
    or is_repeat(project, {
      name = skill.name,
      other = other.name,
      likeness = likeness.to(skill)(other),
      commands = likeness.of_commands(skill, other),
    })
end

---@param project Project
---@param skill Skill
---@param revised Skill
---@param rejection Rejection
---@return boolean
local function repeats_revision(project, skill, revised, rejection)
  if rejection.name ~= skill.name then
    return false
  end
  local change = likeness.of_lists(revision.change(revised, skill), rejection.change or {})
  return rejection.digest == revision.digest(skill)
    or is_repeat(project, { name = skill.name, other = rejection.name, change = change })
end

---@param project Project
---@param skill Skill
---@param revised? Skill
---@return string? problem if a person has turned the same down before
local function turned_down(project, skill, revised)
  for _, rejection in ipairs(rejections.all(project)) do
    local advice = ("`watchkeep skills allow %s` lifts that"):format(rejection.name)
    if revised and rejection.digest and repeats_revision(project, skill, revised, rejection) then
      return ("a person has rejected this change; %s"):format(advice)
    elseif not (revised or rejection.digest) and repeats_skill(project, skill, rejection) then
      return ("a person has rejected %s; %s"):format(rejection.name, advice)
    end
  end
  for _, retired in ipairs(revised and {} or retirement.all(project)) do
    if repeats_skill(project, skill, retired) then
      local problem = "a person has retired %s; `watchkeep skills restore %s` brings it back"
      return problem:format(retired.name, retired.name)
    end
  end
  return nil
end

---No script can publish a revision, or anything with injection phrasing.
---@param project Project
---@param skill Skill
---@param others StoredSkill[] what it must not replace or repeat
---@param circumstances ReviewCircumstances
---@return SkillReviewAnswer
function review.judge(project, skill, others, circumstances)
  local limits, revised = tuning.skills(project), circumstances.revised
  if revised then -- a person may have written a very short one
    limits = tables.merge(limits, { least_body_chars = 1 })
  end
  others = tables.filter(others, function(other)
    return not revised or other.path ~= revised.path
  end)
  local problem = format.problem(skill, limits) or name_clash(project, skill.name, others)
  if not (problem or circumstances.approved) then
    problem = turned_down(project, skill, revised)
  end
  if problem then
    return { action = "refuse", reason = problem }
  end
  local facts = {
    name = skill.name,
    description = skill.description,
    body = skill.body,
    evidence = skill.evidence,
    candidate = circumstances.candidate,
    approved = circumstances.approved,
    revision = revised and true,
    injection = injection.find(
      project,
      table.concat({ skill.name, skill.description, skill.body }, "\n\n")
    ),
    -- The skill's own likeness to others is no reason to leave it uncorrected.
    similar = tables.first(likeness.rank(skill, revised and {} or others), limits.similar),
    settings = project.settings,
    now = clock.now(),
  }
  local verdict = policy.decide(project, "skill_review", facts)
  if facts.injection and verdict.action ~= "refuse" then
    return policy.ask_shipped("skill_review", facts)
  elseif revised and verdict.action == "publish" and not facts.approved then
    return { action = "candidate", reason = verdict.reason }
  end
  return verdict
end

return review
