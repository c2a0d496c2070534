-- The queue of what waits for a person's review. Whoever passes a `book` to change holds its lock.
local clock = require("base.clock")
local failure = require("base.failure")
local ledger = require("memory.ledger")
local patch = require("memory.patch")
local tables = require("base.tables")
local text = require("base.text")

---@class HeldReply: PassReply
---@field number integer
---@field at integer
---@field reason string
---@field is_part? boolean no conversation is pending behind it
---@field by? "tool" an agent asked for it; otherwise it comes from a pass
---@field scope? Scope that the agent named

local held = {}

local MAX_QUOTED_CHARS = 200

---@param book Ledger
---@param reply PassReply
---@param reason string
---@return HeldReply
local function append(book, reply, reason)
  book.last_held = book.last_held + 1
  local waiting =
    tables.merge(reply, { number = book.last_held, at = clock.now(), reason = reason })
  table.insert(book.held, waiting)
  return waiting
end

---A reply to the same conversation, asked for again, takes the place of the earlier one.
---@param book Ledger
---@param reply PassReply
---@param reason string
---@return HeldReply
function held.add_reply(book, reply, reason)
  book.held = tables.filter(book.held, function(earlier)
    return earlier.is_part or earlier.session ~= reply.session or earlier.seqs[1] ~= reply.seqs[1]
  end)
  return append(book, reply, reason)
end

---For when there is a later context. Otherwise each pass over a doubtful task would add one.
---@param book Ledger
---@param worktree string? that it is for
---@return table<string, true> reasons for which they waited
function held.drop_contexts(book, worktree)
  local reasons = {}
  book.held = tables.filter(book.held, function(waiting)
    if waiting.is_part and waiting.context and waiting.worktree == worktree then
      waiting.context, reasons[waiting.reason] = nil, true
      return patch.count(waiting.operations) > 0
    end
    return true
  end)
  return reasons
end

---@param operation { id: string?, text: string? }
---@param scope Scope?
---@return string
local function key_of(operation, scope)
  return ("%s %s %s"):format(scope, operation.id, text.collapse(operation.text or ""))
end

---Holds a context alone, or an agent's request. What already waits is not held twice.
---@param book Ledger
---@param part table the fields of a `HeldReply` that it has
---@param reason string
---@return HeldReply? waiting nil if the person knows of all that is in it
function held.add_part(book, part, reason)
  local was_told = part.context and held.drop_contexts(book, part.worktree)[reason]
  local known, operations = {}, tables.merge(part.operations)
  for _, kind in ipairs({ "add", "revise", "retire" }) do
    for _, earlier in ipairs(book.held) do
      for _, operation in ipairs(earlier.operations[kind]) do
        known[key_of(operation, earlier.scope)] = true
      end
    end
    operations[kind] = tables.filter(operations[kind], function(operation)
      return not known[key_of(operation, part.scope)]
    end)
  end
  local has_entries = patch.count(operations) > 0
  if not (has_entries or part.context) then
    return nil
  end
  local fields = { operations = operations, seqs = {}, is_part = true }
  local waiting = append(book, tables.merge(part, fields), reason)
  return (has_entries or not was_told) and waiting or nil
end

---@param book Ledger
---@param by "tool"|"pass"
---@return integer
function held.count(book, by)
  return #tables.filter(book.held, function(waiting)
    return (waiting.by or "pass") == by
  end)
end

---@param book Ledger
---@param number integer? may be left out while only one reply is held
---@return HeldReply
function held.take(book, number)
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

---For a session that is made private. It blocks.
---@param project Project
---@param session string
---@return integer erased
function held.erase(project, session)
  if not tables.by_key(ledger.read(project).held, "session")[session] then
    return 0
  end
  return ledger.update(project, function(book)
    local before = #book.held
    book.held = tables.filter(book.held, function(waiting)
      return waiting.session ~= session
    end)
    return before - #book.held
  end)
end

---@param waiting HeldReply
---@return string news for the person
function held.news(waiting)
  local operations = waiting.operations
  local lines = { ("A change to the memory waits for your review: %s."):format(waiting.reason) }
  local first = operations.add[1] or operations.revise[1]
  if first then
    table.insert(lines, text.quote(text.ellipsize(first.text, MAX_QUOTED_CHARS)))
  end
  local advice = "See it with `watchkeep memory review` (in DSH, /memory review), then accept %d or "
    .. "reject %d."
  table.insert(lines, advice:format(waiting.number, waiting.number))
  return table.concat(lines, "\n")
end

return held
