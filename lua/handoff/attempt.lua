-- One attempt to hand off: the gates, the summary, the new session and HANDOFF.md. Between the
-- steps it checks that the parent has not begun another turn, so that the two never both work.
local archive = require("archive.live")
local drafts = require("handoff.draft")
local errors = require("project.errors")
local events = require("session.events")
local failure = require("base.failure")
local file = require("handoff.file")
local gists = require("handoff.gist")
local job = require("base.job")
local model = require("model")
local parent = require("handoff.parent")
local policy = require("policy")
local privacy = require("session.privacy")
local private = require("place.private")
local redact = require("redact")
local summary = require("handoff.summary")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local workspace = require("workspace")

---@class HandoffOutcome
---@field outcome "done"|"idle"|"held"|"refused"|"abandoned"|"failed"|"queued"
---@field reason? string
---@field child? string

---@class HandoffTrigger
---@field automatic boolean
---@field seq integer a turn that starts after this event ends the attempt
---@field since_failure_ms? integer
---@field focus? string

---@class HandoffAttempt: HandoffTrigger
---@field session Session
---@field project Project
---@field on_begin fun()
---@field gauge Gauge
---@field room number the tokens that the first message may take
---@field most_room number the same, for a person who asks: only the window sets this
---@field draft Draft
---@field route Route for the summary
---@field child? Successor
---@field first_message string

---Gives an outcome to end the attempt.
---@alias HandoffStep async fun(self: HandoffAttempt): HandoffOutcome?

local attempt = {}

local TOO_LARGE = "a new session would start too near its own threshold: its first message needs "
  .. "%d tokens, and has room for %d; raise the threshold or lower handoffUserChars"
local ALL_KEPT = "there is nothing to summarise: the whole conversation fits in the part that is "
  .. "kept. To summarise it all, use /handoff keep 0"

---@param outcome string
---@param reason string
---@return HandoffOutcome
local function stop(outcome, reason)
  return { outcome = outcome, reason = reason }
end

---@type HandoffStep
local function measure(self)
  local gauge = parent.measure(self.session)
  local facts, answer = parent.facts(gauge), {}
  if facts then
    facts.since_failure_ms = self.since_failure_ms
    answer = policy.decide(self.project, "handoff", facts)
  end
  self.gauge = gauge
  local share = tuning.handoff(self.project).first_message_share
  self.most_room = facts and math.floor((gauge.window - gauge.baseline) * share) or math.huge
  self.room = answer.message_tokens
    or (answer.threshold and answer.threshold - gauge.baseline)
    or self.most_room
  if gauge.lacks then
    return stop(self.automatic and "idle" or "refused", "this host lacks " .. gauge.lacks)
  elseif not self.automatic then
    return nil
  elseif gauge.successor then
    return stop("idle", "the session has already handed off")
  elseif not facts then
    return stop("idle", "the host does not tell the session's tokens or its context window")
  elseif answer.action ~= "go" then
    return stop(gauge.tokens >= (answer.threshold or math.huge) and "held" or "idle", answer.reason)
  end
  return nil
end

---@type HandoffStep
local function find_route(self)
  local route = model.route(self.project, self.session, true)
  if not route then
    return stop(self.automatic and "idle" or "refused", "the session has not used a model yet")
  end
  self.route = route
  return nil
end

---@type HandoffStep
local function check(self)
  if self.session.closed then
    return stop("abandoned", "the session has ended")
  elseif parent.turns(self.session).last_start > self.seq then
    return stop("abandoned", "the session began another turn")
  elseif self.automatic and not self.session:project().settings.handoffEnabled then
    return stop("abandoned", "automatic handoff was turned off")
  end
  return nil
end

---@type HandoffStep
local function read_conversation(self)
  local project = self.project
  local blocked = self.automatic and redact.blocked(project)
  if blocked then
    return stop("held", blocked)
  end
  local material = parent.material(project, self.session, not self.automatic, self.gauge)
  local question, verdict = gists.pending_question(project, material.gist)
  local by_default = project.settings.handoffPendingQuestion == "wait" and "go" or "defer"
  if self.automatic and question and verdict and (verdict.action or by_default) == "defer" then
    return stop("held", verdict.reason)
  end
  local open = { question = question, focus = self.focus }
  self.draft = drafts.new(project, self.session, material, open)
  return nil
end

---A person who asks gets a handoff even where no tail is short enough.
---@param self HandoffAttempt
---@return string? problem
local function fit(self)
  local draft = self.draft
  local first_kept = draft.first_kept
  local fits, tokens = draft:fit(self.room)
  if fits then
    return nil
  elseif not self.automatic then
    draft.first_kept = first_kept
    draft:fit(self.most_room)
    return nil
  end
  return TOO_LARGE:format(tokens, self.room)
end

---@type HandoffStep
local function judge(self)
  local too_large, older = fit(self), self.draft:older()
  if not self.automatic then
    return older == "" and stop("refused", ALL_KEPT) or nil
  end
  local gist = self.draft.material.gist
  local facts = tables.merge(assert(parent.facts(self.gauge)), parent.subagents(self.session), {
    older_tokens = self.draft:older_tokens(),
    in_a_row = gist.in_a_row,
    goal = gist.is_goal_last and gist.stopped_goal or nil,
  })
  local answer = policy.decide(self.project, "handoff", facts)
  if answer.action ~= "go" and answer.reason then
    return stop("held", answer.reason)
  elseif too_large then
    return stop("held", too_large)
  elseif older == "" then
    return stop("held", ALL_KEPT)
  end
  return nil
end

---@type HandoffStep
local function summarise(self)
  self.on_begin()
  if not self.draft.is_private then
    failure.check(file.check(self.project))
  end
  self.draft.summary = summary.write(self.draft, self.route)
  -- Unlike the same finding before the call, this one must not be paid for at every turn.
  local too_large = fit(self)
  return too_large and stop("failed", too_large) or nil
end

---The first message points to the archive, so that is brought up to date.
---@type HandoffStep
local function write_archive(self)
  self.draft.archived = false
  self.draft.is_private = private.is_private(self.session.id) -- it may be by now
  local is_on = self.project.settings.archiveEnabled and events.is_on(self.session, "archive")
  if is_on and not self.draft.is_private then
    self.draft.archived = failure.try(archive.write, self.session)
  end
  return nil
end

---@type HandoffStep
local function prepare_child(self)
  local open_successor = assert(self.session.host.open_successor)
  local child, wait_for = open_successor(self.session.id), self.draft.wait_for
  self.child = child
  privacy.note_child(self.session.id, child.id)
  if not child.copy_permissions() then
    table.insert(wait_for, "permissions")
  end
  if self.gauge.route then
    child.select_model(self.gauge.route)
  end
  if self.gauge.goal then
    child.copy_goal()
  end
  return nil
end

---@type HandoffStep
local function word_message(self)
  if parent.turns(self.session).planning then
    table.insert(self.draft.wait_for, "plan")
  end
  self.first_message = self.draft:text()
  return nil
end

---@type HandoffStep
local function deliver(self)
  local lineage = self.draft:lineage(self.automatic)
  failure.check(job.run("handoff.lineage", "save", self.first_message, lineage))
  workspace.inherit(self.session, self.child.id)
  self.child.deliver(self.first_message, lineage)
  return nil
end

---@type HandoffStep
local function write_document(self)
  if not private.is_private(self.session.id) then
    job.run("handoff.file", "write", self.project, self.draft:document())
  end
  return nil
end

-- The first check only saves work: a queued message opens its turn before we hear of the last.
-- stylua: ignore
local STEPS = {
  measure, find_route, check, read_conversation, judge,
  check, summarise, write_archive,
  check, prepare_child, word_message,
  check, deliver,
  check, write_document,
}

local PREVIEW_STEPS = { measure, read_conversation, judge, word_message }

---@async
---@param self HandoffAttempt
---@param steps HandoffStep[]
---@return HandoffOutcome
local function take_steps(self, steps)
  for _, step in ipairs(steps) do
    local outcome = step(self)
    if outcome then
      return outcome
    end
  end
  return { outcome = "done" }
end

---Never throws, and never touches the parent session.
---@async
---@param session Session
---@param trigger HandoffTrigger
---@param on_begin fun() called once nothing stands in the way
---@return HandoffOutcome
---@return string? title the new session's
function attempt.run(session, trigger, on_begin)
  local given = { session = session, project = session:project(), on_begin = on_begin }
  local self = tables.merge(trigger, given) --[[@as HandoffAttempt]]
  local ok, result = failure.try(take_steps, self, STEPS)
  if not ok then
    -- A host that is exiting answers nothing, not even the first question after a turn.
    local harmless = session.closed or (self.automatic and not self.gauge)
    result = stop(harmless and "abandoned" or "failed", (redact.text(self.project, result.message)))
  end
  local title
  if self.child then
    result.child = self.child.id
    title = self.child.finish(result.outcome --[[@as "done"|"abandoned"|"failed"]])
  end
  if result.outcome == "failed" then
    errors.record(self.project, "handoff", ("%s: %s"):format(session.id, result.reason))
  end
  return result, title
end

---What `/handoff` would carry now. It calls no model, and throws where that would be refused.
---@async
---@param session Session
---@param focus string?
---@return { text: string, tokens: integer, older_tokens: integer } preview its text has no summary
function attempt.preview(session, focus)
  local given = { session = session, project = session:project(), automatic = false, focus = focus }
  local self = given --[[@as HandoffAttempt]]
  local result = take_steps(self, PREVIEW_STEPS)
  if result.outcome ~= "done" then
    failure.raise("There would be no handoff: %s", result.reason)
  end
  local said = self.first_message
  return { text = said, tokens = text.tokens(said), older_tokens = self.draft:older_tokens() }
end

return attempt
