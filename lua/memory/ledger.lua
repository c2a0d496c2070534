-- What every process must know of a clone's memory passes: which one is running, how the last ones
-- went, and the replies that wait for review. It lives in the main checkout's state folder, and blocks.
local checkout = require("place.checkout")
local claims = require("place.claim")
local clock = require("base.clock")
local failure = require("base.failure")
local fs = require("base.fs")
local state = require("place.state")
local tables = require("base.tables")

---@alias PassOutcome "updated"|"clipped"|"held"|"unchanged"|"deduplicated"|"failed"|"skipped"

---@class PassRecord
---@field at integer when it ended
---@field trigger PassTrigger
---@field outcome PassOutcome
---@field detail string
---@field sessions string[] whose conversation it took in

---How far the talk of one worktree has been taken in.
---@class WorktreeTimes
---@field context_at number the time of the newest message that its CONTEXT.md reflects
---@field learned_to number that of the newest message that a pass has read

---@class Ledger: WorktreeTimes those of the main checkout
---@field worktrees table<string, WorktreeTimes> of the linked ones, by root
---@field learned { id: string, time: number }[] the latest entries from passes, with the time of their talk
---@field round integer passes that have begun
---@field began_at integer the last of them
---@field failures integer in a row, with no new conversation between
---@field running? Claim
---@field passes PassRecord[] newest first
---@field held HeldReply[] oldest first
---@field last_held integer the number given to the newest held reply

local ledger = {}

local PASSES_KEPT = 5
local CLAIM_MARGIN_MS = 2 * 60 * 1000 -- by which a claim outlasts a call and its retry

---@param project Project
---@return string
local function membership_path(project)
  return project.state_dir .. "/main-checkout.json"
end

---A session can outlast its worktree, whose folder then no longer leads to the main checkout.
---@param project Project
---@return string
local function main_root_of(project)
  if project.main_root ~= project.root or fs.kind(project.root) then
    return project.main_root
  end
  return (state.read(membership_path(project)) or {}).root or project.root
end

---@param project Project
---@return string
function ledger.folder(project)
  return checkout.state_dir(main_root_of(project)) .. "/memory"
end

---What the ledger and the backlog call a checkout.
---@param project Project
---@return string? worktree nil for the main checkout
function ledger.worktree(project)
  return main_root_of(project) ~= project.root and project.root or nil
end

---As `ledger.worktree`, for one who is about to store its conversation.
---@param project Project
---@return string? worktree
function ledger.join(project)
  if project.main_root ~= project.root then
    state.note(membership_path(project), { root = project.main_root })
  end
  return ledger.worktree(project)
end

---@param project Project any of the clone's
---@param worktree string?
---@return Project? project with the same settings; nil if that checkout has been removed
function ledger.project_of(project, worktree)
  local root = worktree or main_root_of(project)
  if root == project.root then
    return fs.kind(root) and project or nil
  elseif not fs.kind(root .. "/.git") or checkout.main_of(root) ~= main_root_of(project) then
    return nil
  end
  return tables.merge(project, checkout.at(root))
end

---@param book Ledger
---@param worktree string?
---@return WorktreeTimes times a part of `book`
function ledger.times(book, worktree)
  if not worktree then
    return book
  end
  book.worktrees[worktree] = book.worktrees[worktree] or { context_at = 0, learned_to = 0 }
  return book.worktrees[worktree]
end

---@param project Project
---@return string
local function path_of(project)
  return ledger.folder(project) .. "/passes.json"
end

---@param project Project
---@return Ledger
function ledger.read(project)
  local empty = { round = 0, began_at = 0, failures = 0, passes = {}, held = {}, last_held = 0 }
  empty.context_at, empty.learned_to, empty.worktrees, empty.learned = 0, 0, {}, {}
  local book = tables.merge(empty, state.read(path_of(project)) or {})
  -- No message would be newer, so CONTEXT.md would stand still until the clock had caught up.
  for _, times in pairs(tables.merge(book.worktrees, { book })) do
    if clock.is_future(math.max(times.context_at, times.learned_to)) then
      times.context_at, times.learned_to = 0, 0
    end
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
---@param failures integer in a row, as of now
function ledger.end_pass(project, record, failures)
  ledger.update(project, function(book)
    if not ledger.is_running_elsewhere(book) then
      book.running = nil
    end
    book.failures = failures
    for root in pairs(book.worktrees) do
      if not fs.kind(root) then
        book.worktrees[root] = nil
      end
    end
    table.insert(book.passes, 1, record)
    book.passes = tables.first(book.passes, PASSES_KEPT)
  end)
end

return ledger
