-- What every process must know of a project's memory passes: which one is running, how the last
-- ones went, and the replies that wait for review. It lives in the state folder, and blocks.
local claims = require("place.claim")
local clock = require("base.clock")
local failure = require("base.failure")
local state = require("place.state")
local tables = require("base.tables")

---@alias PassOutcome "updated"|"clipped"|"held"|"unchanged"|"deduplicated"|"failed"|"skipped"

---@class PassRecord
---@field at integer when it ended
---@field trigger PassTrigger
---@field outcome PassOutcome
---@field detail string
---@field sessions string[] whose conversation it took in

---@class Ledger
---@field round integer passes that have begun
---@field began_at integer the last of them
---@field failures integer in a row, with no new conversation between
---@field running? Claim
---@field context_at number the time of the newest message that CONTEXT.md reflects
---@field passes PassRecord[] newest first
---@field held HeldReply[] oldest first
---@field last_held integer the number given to the newest held reply

local ledger = {}

local PASSES_KEPT = 5
local CLAIM_MARGIN_MS = 2 * 60 * 1000 -- by which a claim outlasts a call and its retry

---@param project Project
---@return string
function ledger.folder(project)
  return project.state_dir .. "/memory"
end

---@param project Project
---@return string
local function path_of(project)
  return ledger.folder(project) .. "/passes.json"
end

---@param project Project
---@return Ledger
function ledger.read(project)
  local empty =
    { round = 0, began_at = 0, failures = 0, context_at = 0, passes = {}, held = {}, last_held = 0 }
  local book = tables.merge(empty, state.read(path_of(project)) or {})
  -- No message would be newer, so CONTEXT.md would stand still until the clock had caught up.
  if clock.is_future(book.context_at) then
    book.context_at = 0
  end
  return book
end

---Guards the ledger and the backlog.
---@param project Project
---@return HeldLock
function ledger.lock(project)
  return (failure.check(state.lock(path_of(project))))
end

---@param project Project
---@param change fun(book: Ledger): any
---@return any result of `change`
function ledger.update(project, change)
  local _ <close> = ledger.lock(project)
  local book = ledger.read(project)
  local result = change(book)
  failure.check(state.write(path_of(project), book))
  return result
end

---@param book Ledger
---@return boolean
function ledger.is_running(book)
  return claims.is_live(book.running)
end

---@param book Ledger
---@return boolean
function ledger.is_running_elsewhere(book)
  return ledger.is_running(book) and not claims.is_ours(book.running)
end

---A pass counts as failed until it ends well, so one that crashes is not tried for ever.
---@param project Project
---@param round integer as the caller saw it when it decided on a pass
---@param failures integer
---@param deadline_ms integer of a call
---@return boolean claimed false if another process got there first
function ledger.begin_pass(project, round, failures, deadline_ms)
  return ledger.update(project, function(book)
    if book.round ~= round or ledger.is_running_elsewhere(book) then
      return false
    end
    book.round, book.began_at, book.failures = round + 1, clock.now(), failures + 1
    ledger.extend_claim(book, deadline_ms)
    return true
  end)
end

---@param book Ledger
---@param deadline_ms integer of the next call
function ledger.extend_claim(book, deadline_ms)
  book.running = claims.new(2 * deadline_ms + CLAIM_MARGIN_MS)
end

---@param project Project
---@param record PassRecord
function ledger.end_pass(project, record)
  ledger.update(project, function(book)
    if not ledger.is_running_elsewhere(book) then
      book.running = nil
    end
    if record.outcome ~= "failed" then
      book.failures = 0
    end
    table.insert(book.passes, 1, record)
    book.passes = tables.first(book.passes, PASSES_KEPT)
  end)
end

return ledger
