-- The only way in for a skill or a candidate. Each function waits for a lock and syncs, so a serving
-- engine runs it in a job.
local bundle = require("skills.bundle")
local failure = require("base.failure")
local filepath = require("base.filepath")
local format = require("skills.format")
local fs = require("base.fs")
local homes = require("skills.homes")
local library = require("skills.library")
local readback = require("skills.readback")
local redact = require("redact")
local rejections = require("skills.rejections")
local review = require("skills.review")
local revision = require("skills.revision")
local sharing = require("skills.sharing")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local usage = require("skills.usage")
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

---The locks are held from the look at what exists to the write, so that two processes cannot both
---find room. That of the checkout is the one that release 1.0.0 takes.
---@generic T
---@param project Project
---@param action fun(): T
---@return T
local function exclusively(project, action)
  local _ <close> = failure.check(store.lock(project, project.memory_dir .. "/skills"))
  local _ <close> = homes.lock(project)
  remove_abandoned(project)
  sharing.update_locked(project, true)
  local result = action()
  sharing.update_locked(project)
  return result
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
      readback.archives_of(project, draft.evidence or {}),
      function(archive)
        return archive.id
      end
    ),
  }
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
---@param skill Skill
---@return string path
local function publish(project, skill)
  local home = homes.for_new(project)
  local path = library.skill_path(home, skill.name)
  create(home, path, format.render(skill))
  usage.renew(project, skill.name)
  return path
end

---@param project Project
---@param skill Skill
---@param versions table<string, string>
---@return StoredSkill? revised the skill that it is a correction of
local function skill_to_revise(project, skill, versions)
  local holder = tables.by_key(library.usable(project), "name")[skill.name]
  return holder and versions[skill.name] == revision.digest(holder) and holder or nil
end

---@param project Project
---@param proposal Proposal
---@param versions table<string, string> each skill's `revision.digest` when the pass began, by name
---@param by_request boolean
---@return SkillOutcome
function writer.propose(project, proposal, versions, by_request)
  local skill = prepare(project, proposal, by_request)
  return exclusively(project, function()
    local revised = skill_to_revise(project, skill, versions)
    skill.revises = revised and versions[skill.name]
    local circumstances = { candidate = proposal.candidate, revised = revised }
    local verdict = { action = "refuse", reason = "the skill already exists, just as proposed" }
    if skill.revises ~= revision.digest(skill) then
      verdict = review.judge(project, skill, library.all(project), circumstances)
    end
    ---@type SkillOutcome
    local result = {
      outcome = "refused",
      name = format.is_name(skill.name) and skill.name or nil,
      reason = verdict.reason,
    }
    if verdict.action == "publish" then
      result.outcome, result.path = "created", publish(project, skill)
    elseif verdict.action == "candidate" then
      local home = homes.for_new(project)
      result.outcome, result.path = "candidate", library.candidate_path(home, skill.name)
      result.revises = revised and revised.path
      create(home, result.path, format.render_candidate(skill))
    end
    return result
  end)
end

---@param project Project
---@param name string as a person typed it
---@return StoredSkill
local function find_candidate(project, name)
  failure.check(format.is_name(name), format.describe_bad_name(name))
  failure.check(store.check(project, library.candidates_dir(project)))
  local waiting = library.candidates(project)
  local choice = waiting[1] and library.choice(waiting) or "none is waiting"
  return tables.by_key(waiting, "name")[name]
    or failure.raise("there is no candidate %s; %s", name, choice)
end

---@param project Project
---@param name string as a person typed it
---@param action fun(candidate: StoredSkill): any?
---@return any result once the candidate has been removed
local function settle(project, name, action)
  sharing.update(project, true)
  find_candidate(project, name) -- taking the locks makes files, and a wrong name must make none
  return exclusively(project, function()
    local candidate = find_candidate(project, name)
    local result = action(candidate)
    failure.check(fs.unlink(candidate.path))
    failure.check(fs.sync_parent(candidate.path))
    return result
  end)
end

---@param project Project
---@param candidate StoredSkill
---@param skill Skill as prepared from it
---@param revised? StoredSkill
local function check_once_more(project, candidate, skill, revised)
  local circumstances = { approved = true, revised = revised }
  local verdict = review.judge(project, skill, library.skills(project), circumstances)
  if verdict.action == "refuse" then
    local problem = "%s cannot be approved: %s. Edit %s, or reject it."
    failure.raise(problem, skill.name, verdict.reason, candidate.path)
  end
end

---@param project Project
---@param candidate StoredSkill
---@param skill Skill as prepared from it
---@return { path: string, earlier: string? }
local function approve_revision(project, candidate, skill)
  local here = library.holder_of(project, skill.name)
  if not here then
    local problem =
      "%s corrects a skill that is not in this checkout; bring that back, or reject it"
    failure.raise(problem, candidate.path)
  end
  ---@cast here -nil
  local original = sharing.original_of(project, here)
  -- An approval that was cut off may have got this far already.
  if revision.digest(original) == revision.digest(skill) then
    return { path = original.path }
  elseif revision.digest(original) ~= candidate.revises then
    local problem = "%s has changed since the revision was proposed, and is left as it is. "
      .. "Take what you want from %s by hand, and reject that."
    failure.raise(problem, original.path, candidate.path)
  end
  check_once_more(project, candidate, skill, here)
  local home, path = original.home, original.path
  local file = { name = "", kind = "file", content = failure.check(store.read(home, path)) }
  local content = revision.apply(file.content, skill)
  local earlier = bundle.keep(project, skill.name, { file }) .. "/SKILL.md"
  failure.check(store.replace(home, path, content))
  usage.renew(project, skill.name)
  return { path = path, earlier = earlier }
end

---@param project Project
---@param name string
---@return { path: string, earlier: string? } the skill, and of a revision the version before it
function writer.approve(project, name)
  return settle(project, name, function(candidate)
    failure.check(not candidate.unreadable, candidate.unreadable)
    local skill, home = prepare(project, candidate, true), homes.for_new(project)
    if candidate.revises then
      return approve_revision(project, candidate, skill)
    end
    local path = library.skill_path(home, name)
    -- An approval that was cut off may have got this far already.
    if store.read(home, path) ~= format.render(skill) then
      check_once_more(project, candidate, skill)
      publish(project, skill)
    end
    return { path = path }
  end)
end

---A revision that its skill has outrun is dropped and not remembered: it could not be approved.
---@param project Project
---@param name string
function writer.reject(project, name)
  settle(project, name, function(candidate)
    local description = redact.text(project, candidate.description)
    ---@type Rejection
    local rejection = {
      name = name,
      description = text.ellipsize(description, format.MAX_DESCRIPTION_CHARS),
      body = text.head(redact.text(project, candidate.body), tuning.skills(project).body_chars),
    }
    if candidate.revises then
      local revised = library.holder_of(project, name)
      if not revised or revision.digest(revised) ~= candidate.revises then
        return
      end
      local before = tables.merge(revised, { body = redact.text(project, revised.body) })
      rejection.change = revision.change(before, rejection)
      rejection.digest = revision.digest(rejection)
    end
    rejections.add(project, rejection)
  end)
end

return writer
