-- What becomes of a model's reply: it is applied, or held until a person accepts or rejects it.
-- The conversation behind it leaves the backlog only once the result is stored. It blocks.
local backlog = require("memory.backlog")
local clock = require("base.clock")
local context = require("memory.context")
local errors = require("project.errors")
local failure = require("base.failure")
local injection = require("policy.injection")
local ledger = require("memory.ledger")
local patch = require("memory.patch")
local policy = require("policy")
local redact = require("redact")
local replies = require("memory.reply")
local scopes = require("memory.scopes")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---A reply, with the conversation that it answers.
---@class PassReply: Excerpt, Reply

---@class HeldReply: PassReply
---@field number integer
---@field at integer
---@field reason string

---@class PassVerdict
---@field held? string why
---@field written? Written
---@field context? boolean CONTEXT.md has the reply's working state

local verdict = {}

---@param read Reply
---@return string all that it would put before an agent
local function new_text(read)
  local parts = {}
  for _, kind in ipairs({ "add", "revise" }) do
    for _, operation in ipairs(read.operations[kind]) do
      tables.extend(parts, { operation.section })
      table.insert(parts, operation.text)
    end
  end
  if read.context then
    tables.extend(parts, { read.context.title, read.context.summary })
    tables.extend(parts, read.context.key_points)
    tables.extend(parts, read.context.open_tasks)
  end
  return table.concat(parts, "\n\n")
end

---@param project Project
---@param read Reply
---@return string? reason to hold it
local function objection(project, read)
  local found = scopes.read(project)
  scopes.must_be_readable(found)
  local done = patch.apply(found.text, read.operations).done
  local answer = policy.decide(project, "memory_review", {
    entries = #found.entries,
    add = done.add,
    revise = done.revise,
    retire = done.retire,
    injection = injection.find(project, new_text(read)),
  })
  if answer.action == "hold" then
    return text.collapse(redact.text(project, answer.reason))
  end
  return nil
end

---@param project Project
---@param book Ledger
---@param reply PassReply
---@return boolean written
local function write_context(project, book, reply)
  if not reply.is_latest or reply.newest < book.context_at then
    return false
  elseif reply.context then
    book.context_at = math.min(reply.newest, clock.now())
    return context.write(project, reply.context)
  elseif context.read(project).state == "none" then
    local summary = redact.text(project, reply.opening or "")
    local title = tuning.labels(project).first_title
    context.write(project, { title = title, summary = summary, key_points = {}, open_tasks = {} })
  end
  return false
end

---The last step of applying a reply, once the memory has its operations.
---@param project Project
---@param book Ledger
---@param reply PassReply
---@param written Written
---@return PassVerdict
local function settle(project, book, reply, written)
  local has_context = write_context(project, book, reply)
  backlog.remove(project, reply)
  return { written = written, context = has_context }
end

---A reply to the same conversation, asked for again, takes the place of the earlier one.
---@param book Ledger
---@param reply PassReply
---@param reason string
local function hold(book, reply, reason)
  book.held = tables.filter(book.held, function(earlier)
    return earlier.session ~= reply.session or earlier.seqs[1] ~= reply.seqs[1]
  end)
  book.last_held = book.last_held + 1
  local held = { number = book.last_held, at = clock.now(), reason = reason }
  table.insert(book.held, tables.merge(reply, held))
end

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

---@param project Project
---@param scope PassScope
---@param excerpt Excerpt
---@param shown_ids string[] of the entries that the model saw
---@param said string the model's reply
---@return PassVerdict
function verdict.reach(project, scope, excerpt, shown_ids, said)
  local reply = tables.merge(excerpt, replies.read(said)) --[[@as PassReply]]
  if not reply.is_latest then
    reply.context = nil
  end
  replies.redact(project, reply, scope.by_request)
  local wanted = reply.operations
  local dropped = keep_to_shown(wanted, shown_ids)
  -- Entries are merged by revising one and retiring the others. If someone changes that one first,
  -- the revision is skipped, and the others are all that is left of their facts.
  wanted.retire_needs = tables.filter_map(wanted.revise, function(revision)
    return revision.id
  end)

  local reason = objection(project, reply)
  if reason then
    ledger.update(project, function(book)
      ledger.extend_claim(book, scope.deadline_ms)
      hold(book, reply, reason)
    end)
    return { held = reason }
  end
  if reply.bad_context and reply.is_latest then
    errors.record(project, "memory", "the reply's context was left out: " .. reply.bad_context)
  end
  local written = scopes.apply(project, { by = "pass", session = reply.session }, wanted)
  written.skipped = written.skipped + dropped
  return ledger.update(project, function(book)
    ledger.extend_claim(book, scope.deadline_ms)
    return settle(project, book, reply, written)
  end)
end

---@param book Ledger
---@param number integer? may be left out while only one reply is held
---@return HeldReply
local function take(book, number)
  if not book.held[1] then
    failure.raise("No reply is held for review.")
  elseif not number and book.held[2] then
    failure.raise("%d replies are held; give the number that review shows.", #book.held)
  end
  local place
  for index, reply in ipairs(book.held) do
    if not number or reply.number == number then
      place = index
    end
  end
  if not place then
    failure.raise("No held reply has the number %d; review shows those that wait.", number)
  end
  return table.remove(book.held, place)
end

---Its operations apply to the memory as it is now.
---@param project Project
---@param number integer?
---@return PassVerdict
function verdict.accept(project, number)
  return ledger.update(project, function(book)
    local reply = take(book, number)
    -- The team's patterns may have been approved or changed while the reply was held.
    replies.redact(project, reply, true)
    local author = { by = "review", session = reply.session }
    return settle(project, book, reply, scopes.apply(project, author, reply.operations))
  end)
end

---The conversation gets one more try, since it may hold something worth keeping as well.
---@param project Project
---@param number integer?
---@return boolean will_retry
function verdict.reject(project, number)
  return ledger.update(project, function(book)
    local reply, will_retry = take(book, number), false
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
