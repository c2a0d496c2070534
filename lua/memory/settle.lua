-- The last step of applying a reply, once the memory has its operations: the working context is
-- written, and the conversation leaves the backlog. It blocks.
local backlog = require("memory.backlog")
local clock = require("base.clock")
local context = require("memory.context")
local redact = require("redact")
local tuning = require("policy.tuning")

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

---The caller holds the ledger's lock, and stores `book` afterwards.
---@param project Project
---@param book Ledger
---@param reply PassReply
---@param written Written
---@return PassVerdict
return function(project, book, reply, written)
  local has_context = write_context(project, book, reply)
  backlog.remove(project, reply)
  return { written = written, context = has_context }
end
