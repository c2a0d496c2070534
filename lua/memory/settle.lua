-- The last step of applying a reply, once the memory has its operations: the working context is
-- written, and the conversation leaves the backlog. It blocks.
local backlog = require("memory.backlog")
local clock = require("base.clock")
local context = require("memory.context")
local ledger = require("memory.ledger")
local newer = require("memory.newer")
local redact = require("redact")
local statements = require("memory.statements")
local tuning = require("policy.tuning")
local waiting = require("memory.waiting")

---@param project Project of the worktree where it was said
---@param times WorktreeTimes
---@param reply PassReply
---@return boolean written
local function write_context(project, times, reply)
  if not reply.is_latest or reply.newest < times.context_at then
    return false
  elseif reply.context then
    times.context_at = math.min(reply.newest, clock.now())
    return context.write(project, reply.context, reply.session)
  elseif context.read(project).state == "none" then
    local summary = redact.text(project, reply.opening or "")
    local title = tuning.labels(project).first_title
    local stub = { title = title, summary = summary, key_points = {}, open_tasks = {} }
    context.write(project, stub, reply.session)
  end
  return false
end

---The caller holds the ledger's lock, and stores `book` afterwards.
---@param project Project
---@param book Ledger
---@param reply PassReply
---@param written Written
---@return PassVerdict
return function(project, book, reply, written)
  local home, times = ledger.project_of(project, reply.worktree), ledger.times(book, reply.worktree)
  local has_context = home ~= nil and write_context(home, times, reply)
  backlog.remove(project, reply, has_context)
  if not reply.is_archived then
    times.learned_to = math.max(times.learned_to, math.min(reply.newest, clock.now()))
  end
  newer.note(book, written.done, reply.newest)
  statements.drop_read(project, waiting.oldest(project))
  return { written = written, context = has_context }
end
