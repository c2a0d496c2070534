-- A skills pass: is one due, what does the model propose, and what becomes of that.
local archives = require("archive.store")
local async = require("base.async")
local clock = require("base.clock")
local errors = require("project.errors")
local failure = require("base.failure")
local job = require("base.job")
local live = require("archive.live")
local material = require("skills.material")
local memory_pass = require("memory.pass")
local model = require("model")
local policy = require("policy")
local private = require("place.private")
local progress = require("skills.progress")
local proposals = require("skills.proposal")
local redact = require("redact")
local scopes = require("memory.scopes")
local spend = require("model.spend")
local tables = require("base.tables")
local tuning = require("policy.tuning")
local window = require("model.window")

---What this process knows of a project's passes, beyond what is on disk.
---@class SkillAttempts
---@field in_turn async fun(action: function, ...): any
---@field seen number the material time of its last pass, which may not have been saved
---@field latest number when its last attempt ended
---@field failures integer attempts in a row that got no reply
---@field answered? boolean the attempt in progress has had one

local pass = {}

---@type table<string, SkillAttempts> by root
local attempts_in = {}

---@param reason string
---@return SkillOutcome
local function skipped(reason)
  return { outcome = "skipped", reason = reason }
end

---Looks at every archive, so run it in a job.
---@param project Project
---@return integer
function pass.count_archives(project)
  return #archives.list(project)
end

---@async
---@param project Project
---@param marks SkillMarks
---@param attempts SkillAttempts
---@param by_request boolean
---@return string? reason why no call is to be made
local function objection(project, marks, attempts, by_request)
  if clock.is_future(attempts.latest) then -- the clock was set back
    attempts.seen, attempts.latest = 0, 0
  end
  local settings = project.settings
  local elapsed = clock.now() - math.max(marks.lastAttemptAt, attempts.latest)
  if by_request then
    if elapsed < 0 or elapsed >= settings.forceDedupeMs then
      return nil
    end
    local seconds = math.ceil((settings.forceDedupeMs - elapsed) / 1000)
    return ("a pass has only just run; try again in %d s"):format(seconds)
  elseif not settings.autoLearn then
    return "autoLearn is off"
  end
  local answer = policy.decide(project, "autolearn", {
    turns = progress.turns(project),
    elapsed_ms = math.max(0, elapsed),
    new_material = scopes.changed_at(project) > math.max(marks.autolearnAt, attempts.seen),
    new_commands = progress.has_new_commands(project),
    archives = job.run("skills.pass", "count_archives", project),
    failures = attempts.failures,
  })
  if not answer.run then
    return answer.reason
  end
  return redact.blocked(project) or spend.exhausted(project)
end

---@async
---@param project Project
---@param session Session
---@param route Route
---@param facts SkillsPromptFacts
---@return string
local function ask(project, session, route, facts)
  local limits = tuning.skills(project)
  local need = limits.body_chars + limits.reply_tokens
  local room = window.room(project, route, need)
  facts = tables.merge(facts, { room = room and room.prompt })
  local spare = window.spare(room, function(tokens)
    return policy.preview(project, "prompts/skills", material.within(project, facts, tokens))
  end)
  local wording = policy.decide(project, "prompts/skills", material.within(project, facts, spare))
  return model.complete(project, {
    session = session,
    purpose = "skills",
    route = route,
    system = wording.system,
    prompt = wording.prompt,
    need = need,
    deadline_ms = limits.deadline_ms,
  })
end

---@async
---@param project Project
---@param attempts SkillAttempts
---@param material_time number
local function mark_as_seen(project, attempts, material_time)
  attempts.seen, attempts.failures, attempts.answered = material_time, 0, true
  progress.reset_turns(project)
  progress.reset_commands(project)
  local marks = { autolearnAt = material_time, lastAttemptAt = clock.now() }
  local ok, problem = failure.try(job.run, "skills.progress", "save_marks", project, marks)
  if not ok then
    errors.record(project, "autolearn", problem)
  end
end

---@async
---@param project Project
---@param session Session
---@param attempts SkillAttempts
---@param by_request boolean
---@return SkillOutcome
local function attempt(project, session, attempts, by_request)
  -- Taken first: what is written from here on is new material for the next pass.
  local material_time = scopes.changed_at(project)
  local facts, versions = job.run("skills.material", "gather", project, by_request)
  if not facts then
    progress.reset_commands(project)
    return skipped("the project has no memory or context to learn from yet, nor any command")
  end
  local route = model.route(project, session)
  if not route then
    return skipped("no model is known; send a message, or set provider and model")
  end
  route = model.with_limits(session, route)
  local written = ask(project, session, route, facts)
  mark_as_seen(project, attempts, material_time)

  local proposal, wanted = proposals.read(written)
  if wanted then
    facts = job.run("skills.material", "with_wanted", project, facts, wanted, by_request)
    local has_more = facts.sessions[1] or wanted.skills[1] and facts.bodies[1]
    local obstacle = not has_more and "none of them is archived"
      or not by_request and spend.exhausted(project)
    if obstacle then
      return { outcome = "nothing", reason = "the model asked to read sessions, but " .. obstacle }
    end
    proposal = proposals.read(ask(project, session, route, facts))
  end
  if not proposal then
    return { outcome = "nothing", reason = "the model found no workflow worth a skill" }
  end
  return job.run("skills.writer", "propose", project, proposal, versions, by_request)
end

---@param result SkillOutcome
---@return string
function pass.describe(result)
  local headlines = {
    created = "Skill created",
    candidate = "Candidate saved",
    refused = "Proposal refused",
    nothing = "Nothing proposed",
    skipped = "No call made",
    failed = "The skills pass failed",
  }
  if result.revises then
    headlines.candidate = "Revision saved for review"
  end
  local detail = result.name and ("%s (%s)"):format(result.name, result.reason) or result.reason
  return ("%s: %s"):format(headlines[result.outcome], detail)
end

---@async
---@param session Session
---@param attempts SkillAttempts
---@param by_request boolean
---@return SkillOutcome
local function run_in_turn(session, attempts, by_request)
  local project = session:project()
  -- These may still be writing what the pass learns from.
  session:prepare_files()
  live.settled(session)
  memory_pass.settled(project.root)
  attempts.answered = false
  local ok, result = failure.try(function()
    local marks = progress.marks(project)
    local reason = model.lacking(project, session)
      or objection(project, marks, attempts, by_request)
    if reason then
      return skipped(reason)
    end
    local deadline_ms = tuning.skills(project).deadline_ms
    if not job.run("skills.progress", "begin_pass", project, marks, deadline_ms) then
      return skipped("another process has started a pass")
    end
    return attempt(project, session, attempts, by_request)
  end)
  progress.end_pass(project)
  if not ok then
    result = { outcome = "failed", reason = result.message }
    attempts.failures = attempts.answered and 0 or attempts.failures + 1
  end
  if result.outcome ~= "skipped" then
    attempts.latest = clock.now()
    result.reason = redact.text(project, result.reason)
    progress.record(project, result)
  end
  if result.outcome == "failed" or result.outcome == "refused" then
    errors.record(project, "autolearn", pass.describe(result))
  end
  return result
end

---Waits for the project's pass in progress, if any. A failure is an outcome, and is logged.
---@async
---@param session Session
---@param by_request boolean a person asked for it, so it need not be due
---@return SkillOutcome
function pass.run(session, by_request)
  if session.subagent then
    return skipped("a subagent's session learns no skills")
  elseif private.is_private(session.id) then
    return skipped(private.REASON)
  end
  local attempts = attempts_in[session.root]
    or { in_turn = async.queue(), seen = 0, latest = 0, failures = 0 }
  attempts_in[session.root] = attempts
  return attempts.in_turn(run_in_turn, session, attempts, by_request)
end

return pass
