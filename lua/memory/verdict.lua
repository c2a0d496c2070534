-- What becomes of a model's reply: what is sound is applied, and the rest is held until a person
-- accepts or rejects it. The conversation behind it leaves the backlog only once the result is
-- stored. It blocks.
local backlog = require("memory.backlog")
local capacity = require("memory.capacity")
local errors = require("project.errors")
local held = require("memory.held")
local ledger = require("memory.ledger")
local patch = require("memory.patch")
local quotation = require("memory.quotation")
local replies = require("memory.reply")
local screening = require("memory.screening")
local settle = require("memory.settle")
local tables = require("base.tables")

---A reply, with the conversation that it answers.
---@class PassReply: Excerpt, MemoryReply

---@class PassVerdict
---@field held? string why some or all of the reply waits
---@field news? string what to tell the person of that
---@field written? Admitted absent if all of it waits
---@field context? boolean CONTEXT.md has the reply's working state

local verdict = {}

---A model cannot judge an entry that it was not shown, though the conversation may give its id.
---@param wanted Patch
---@param shown_ids string[]
---@return integer dropped
local function keep_to_shown(wanted, shown_ids)
  local shown, before = tables.set(shown_ids), patch.count(wanted)
  for _, kind in ipairs({ "revise", "retire" }) do
    wanted[kind] = tables.filter(wanted[kind], function(operation)
      return shown[operation.id]
    end)
  end
  return before - patch.count(wanted)
end

---The conversation behind a held entry stays pending, so that a rejection can have it read again.
---@param project Project
---@param book Ledger
---@param excerpt Excerpt
---@param screened Screened
---@param written Admitted? of its sound part
---@return PassVerdict
local function conclude(project, book, excerpt, screened, written)
  local doubtful = screened.doubtful and tables.merge(excerpt, screened.doubtful)
  local stays_pending = doubtful and (not written or patch.count(doubtful.operations) > 0)
  local reached = {} ---@type PassVerdict
  if written then
    local sound = tables.merge(excerpt, screened.sound)
    if stays_pending then
      sound.seqs, sound.rest = {}, nil
    end
    reached = settle(project, book, sound, written)
  end
  if reached.context then
    held.drop_contexts(book, excerpt.worktree)
  end
  if doubtful then
    local hold = stays_pending and held.add_reply or held.add_part
    local waiting = hold(book, doubtful, screened.reason)
    reached.held, reached.news = screened.reason, waiting and held.news(waiting)
  end
  return reached
end

---@param project Project
---@param scope PassScope
---@param asked PassQuestion
---@param said string the model's reply
---@return PassVerdict
function verdict.reach(project, scope, asked, said)
  local excerpt = asked.excerpt
  local reply = tables.merge(excerpt, replies.read(said)) --[[@as PassReply]]
  if not reply.is_latest then
    reply.context = nil
  end
  replies.redact(project, reply, scope.by_request)
  local dropped = keep_to_shown(reply.operations, asked.ids)
  quotation.check(project, reply.operations, asked.conversation)
  -- Entries are merged by revising one and retiring the others. If someone changes that one first,
  -- the revision is skipped, and the others are all that is left of their facts.
  reply.operations.retire_needs = tables.pluck(reply.operations.revise, "id")

  local screened = screening.sort(project, reply)
  local written
  if screened.sound then
    if reply.bad_context and reply.is_latest then
      errors.record(project, "memory", "the reply's context was left out: " .. reply.bad_context)
    end
    local author = { by = "pass", session = reply.session }
    written = capacity.admit(project, author, screened.sound.operations)
    written.skipped = written.skipped + dropped + screened.skipped
  end
  return ledger.update(project, function(book)
    ledger.extend_claim(book, scope.deadline_ms)
    return conclude(project, book, excerpt, screened, written)
  end)
end

---Its operations apply to the memory as it is now.
---@param project Project
---@param number integer?
---@return PassVerdict
function verdict.accept(project, number)
  return ledger.update(project, function(book)
    local reply = held.take(book, number)
    -- The team's patterns may have been approved or changed while the reply was held.
    replies.redact(project, reply, true)
    local author = { by = "review", session = reply.session, accepted = true }
    local written = capacity.admit(project, author, reply.operations, reply.scope)
    if reply.is_part and not reply.context then
      return { written = written }
    end
    return settle(project, book, reply, written)
  end)
end

---The conversation gets one more try, since it may hold something worth keeping as well.
---@param project Project
---@param number integer?
---@return boolean will_retry
function verdict.reject(project, number)
  return ledger.update(project, function(book)
    local reply, will_retry = held.take(book, number), false
    if reply.is_part then
      return false
    end
    backlog.amend(project, reply.session, reply.seqs, function(message)
      if message.rejected then
        return nil
      end
      message.rejected, will_retry = reply.reason, true
      return message
    end)
    return will_retry
  end)
end

return verdict
