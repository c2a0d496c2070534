-- What becomes of a model's reply: it is applied, or held until a person accepts or rejects it.
-- The conversation behind it leaves the backlog only once the result is stored. It blocks.
local backlog = require("memory.backlog")
local clock = require("base.clock")
local context = require("memory.context")
local document = require("memory.document")
local errors = require("project.errors")
local failure = require("base.failure")
local injection = require("policy.injection")
local ledger = require("memory.ledger")
local memory = require("memory")
local operations = require("memory.operations")
local policy = require("policy")
local redact = require("redact")
local replies = require("memory.reply")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local writer = require("memory.writer")

---@class HeldReply: Excerpt, Reply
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
      parts[#parts + 1] = operation.section
      parts[#parts + 1] = operation.text
    end
  end
  if read.context then
    tables.extend(parts, { read.context.title, read.context.summary })
    tables.extend(tables.extend(parts, read.context.key_points), read.context.open_tasks)
  end
  return table.concat(parts, "\n\n")
end

---@param project Project
---@param read Reply
---@return string? reason to hold it
local function objection(project, read)
  local found = memory.read(project)
  memory.must_be_readable(found)
  local done = operations.apply(found.text, read.operations).done
  local answer = policy.decide(project, "memory_review", {
    entries = #document.entries(found.text),
    add = done.add,
    revise = done.revise,
    retire = done.retire,
    injection = injection.find(project, new_text(read)),
  })
  return answer.action == "hold" and text.collapse(redact.text(project, answer.reason)) or nil
end

---@param project Project
---@param book Ledger
---@param excerpt Excerpt
---@param state WorkingState?
---@return boolean written
local function write_context(project, book, excerpt, state)
  if not excerpt.is_latest or excerpt.newest < book.context_at then
    return false
  elseif state then
    book.context_at = math.min(excerpt.newest, clock.now())
    return context.write(project, state)
  elseif context.read(project).state == "none" then
    local summary = redact.text(project, excerpt.opening or "")
    local title = tuning.labels(project).first_title
    context.write(project, { title = title, summary = summary, key_points = {}, open_tasks = {} })
  end
  return false
end

---A reply to the same conversation, asked for again, takes the place of the earlier one.
---@param book Ledger
---@param reply HeldReply
local function hold(book, reply)
  book.held = tables.map(book.held, function(earlier)
    local is_same = earlier.session == reply.session and earlier.seqs[1] == reply.seqs[1]
    return not is_same and earlier or nil
  end)
  book.last_held = book.last_held + 1
  reply.number = book.last_held
  table.insert(book.held, reply)
end

---A model cannot judge an entry that it was not shown, though the conversation may give its id.
---@param wanted Operations
---@param shown_ids string[]
---@return integer dropped
local function keep_to_shown(wanted, shown_ids)
  local shown, before = tables.set(shown_ids), operations.count(wanted)
  for _, kind in ipairs({ "revise", "retire" }) do
    wanted[kind] = tables.map(wanted[kind], function(operation)
      return shown[operation.id] and operation
    end)
  end
  return before - operations.count(wanted)
end

---Entries are merged by revising one and retiring the others. If someone changes that one first,
---the revision is skipped, and the others are all that is left of their facts.
---@param wanted Operations
local function tie_retirements_to_revisions(wanted)
  wanted.retire_needs = tables.map(wanted.revise, function(revision)
    return revision.id
  end)
end

---@param project Project
---@param excerpt Excerpt
---@param shown_ids string[] of the entries that the model saw
---@param said string the model's reply
---@param by_request boolean the built-in redaction alone will do
---@return PassVerdict
function verdict.reach(project, excerpt, shown_ids, said, by_request)
  local read = replies.read(said, function(value)
    return redact.or_fail(project, value, by_request)
  end)
  read.context = excerpt.is_latest and read.context or nil
  local dropped = keep_to_shown(read.operations, shown_ids)
  tie_retirements_to_revisions(read.operations)
  local reason = objection(project, read)
  if reason then
    ledger.update(project, function(book)
      ledger.extend_claim(project, book)
      hold(book, tables.merge(excerpt, read, { at = clock.now(), reason = reason }))
    end)
    return { held = reason }
  end
  if read.bad_context and excerpt.is_latest then
    errors.record(project, "memory", "the reply's context was left out: " .. read.bad_context)
  end
  local written = writer.apply(project, { by = "pass", session = excerpt.session }, read.operations)
  written.skipped = written.skipped + dropped
  return ledger.update(project, function(book)
    ledger.extend_claim(project, book)
    local has_context = write_context(project, book, excerpt, read.context)
    backlog.remove(project, excerpt)
    return { written = written, context = has_context }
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
    place = reply.number == (number or reply.number) and index or place
  end
  if not place then
    failure.raise("No held reply has the number %d; review shows those that wait.", number)
  end
  return table.remove(book.held, place)
end

---The team's patterns may have been approved or changed while the reply was held.
---@param project Project
---@param reply HeldReply
local function redact_again(project, reply)
  ---@param said string
  ---@return string
  local function redacted(said)
    return (redact.text(project, said))
  end
  for _, addition in ipairs(reply.operations.add) do
    addition.text = redacted(addition.text)
    addition.section = addition.section and redacted(addition.section)
  end
  for _, revision in ipairs(reply.operations.revise) do
    revision.text = redacted(revision.text)
  end
  local state = reply.context
  if state then
    state.title, state.summary = redacted(state.title), redacted(state.summary)
    state.key_points = tables.map(state.key_points, redacted)
    state.open_tasks = tables.map(state.open_tasks, redacted)
  end
end

---Its operations apply to the memory as it is now.
---@param project Project
---@param number integer?
---@return PassVerdict
function verdict.accept(project, number)
  return ledger.update(project, function(book)
    local reply = take(book, number)
    redact_again(project, reply)
    local written =
      writer.apply(project, { by = "review", session = reply.session }, reply.operations)
    local has_context = write_context(project, book, reply, reply.context)
    backlog.remove(project, reply)
    return { written = written, context = has_context }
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
