-- What of the backlog a pass may take, and what it takes first. It blocks.
local files = require("memory.backlog_files")
local ledger = require("memory.ledger")
local parts = require("memory.backlog_parts")
local private = require("place.private")
local tables = require("base.tables")
local tuning = require("policy.tuning")

---Some of one session's pending messages. They are read only as far as they are needed.
---@class Queue
---@field stored Backlog
---@field folder string of its parts
---@field parts Part[]

local waiting = {}

---@param queue Queue
---@param is_mixed fun(part: Part): boolean whether it may hold an unwanted message
---@param is_wanted fun(message: PendingMessage): boolean
---@return Queue
local function narrowed(queue, is_mixed, is_wanted)
  local kept = parts.changed(queue.folder, queue.parts, is_mixed, function(message)
    return is_wanted(message) and message or nil
  end)
  return { stored = queue.stored, folder = queue.folder, parts = kept }
end

---@param project Project
---@param stored Backlog
---@return Queue
local function queue_of(project, stored)
  local folder = files.parts_folder(ledger.folder(project), stored.session)
  return { stored = stored, folder = folder, parts = stored.parts }
end

---@param project Project
---@return Queue[]
local function all(project)
  return tables.filter_map(files.all(ledger.folder(project), "pending"), function(stored)
    return not private.is_private(stored.session) and queue_of(project, stored) or nil
  end)
end

---@param project Project
---@param book Ledger
---@param stored Backlog
---@return Queue queue without what held replies cover
function waiting.unheld_of(project, book, stored)
  local seqs = {}
  for _, reply in ipairs(book.held) do
    tables.extend(seqs, reply.session == stored.session and reply.seqs or {})
  end
  local is_held = tables.set(seqs)
  return narrowed(queue_of(project, stored), function(part)
    return parts.may_hold(part, seqs)
  end, function(message)
    return not is_held[message.seq]
  end)
end

---@param project Project
---@return integer messages in the clone
function waiting.count(project)
  local count = 0
  for _, queue in ipairs(all(project)) do
    count = count + parts.total(queue.parts, "count")
  end
  return count
end

---@param project Project
---@param book Ledger
---@return Queue[] queues of every pending session, without what held replies cover
function waiting.unheld(project, book)
  return tables.filter_map(all(project), function(queue)
    return waiting.unheld_of(project, book, queue.stored)
  end)
end

---What was stored after the pass began is left for the next one.
---@param project Project
---@param book Ledger
---@param scope PassScope
---@return Queue[] queues none of them empty
function waiting.for_pass(project, book, scope)
  local queues = scope.retries_held and all(project) or waiting.unheld(project, book)
  return tables.filter_map(queues, function(queue)
    if scope.only and scope.only ~= queue.stored.session then
      return nil
    end
    queue = narrowed(queue, function(part)
      return part.round == book.round
    end, function(message)
      return message.round ~= book.round
    end)
    if queue.parts[1] and not scope.passed_over[queue.stored.session] then
      return queue
    end
    return nil
  end)
end

---@param queue Queue
---@return fun(): PendingMessage? oldest first
function waiting.messages(queue)
  return coroutine.wrap(function()
    for _, part in ipairs(queue.parts) do
      part.messages = parts.read(queue.folder, part)
      for _, message in ipairs(part.messages) do
        coroutine.yield(message)
      end
    end
  end)
end

---@param queue Queue not empty
---@return number time
function waiting.newest(queue)
  return queue.parts[#queue.parts].newest
end

---@param queue Queue
---@param learned_to number
---@param size integer
---@return Queue ending its last messages, as far as they are newer
local function ending_of(queue, learned_to, size)
  local newer = tables.filter(parts.last(queue.folder, queue.parts, size), function(part)
    return part.newest > learned_to
  end)
  return narrowed(tables.merge(queue, { parts = newer }), function(part)
    return part.oldest <= learned_to
  end, function(message)
    return message.time > learned_to
  end)
end

---@param book Ledger
---@param queues Queue[] oldest first
---@param limits MemoryLimits
---@return Queue? queue of talk that is newer than all that has been learned in its worktree
local function newest_unlearned(book, queues, limits)
  for index = #queues, 1, -1 do
    local queue = queues[index]
    local learned_to = ledger.times(book, queue.stored.worktree).learned_to
    if not queue.stored.is_archived and waiting.newest(queue) > learned_to then
      if parts.total(queue.parts, "size") > limits.long_backlog_bytes then
        local ending = ending_of(queue, learned_to, limits.calls * limits.conversation_chars // 2)
        return ending.parts[1] and ending or queue -- it is empty only if its files are damaged
      end
      return queue
    end
  end
  return nil
end

---The oldest, so that later talk corrects it. But neither a backlog that this pass cannot finish nor
---a session that keeps failing may hold up the newest.
---@param project Project
---@param book Ledger
---@param queues Queue[] none of them empty
---@param calls_left integer
---@return Queue?
function waiting.first(project, book, queues, calls_left)
  local limits = tuning.memory(project)
  local sound = tables.filter(queues, function(queue)
    return queue.stored.failures < limits.failures_before_giving_way
  end)
  local in_line = sound[1] and sound or tables.joined(queues, {})
  table.sort(in_line, function(a, b)
    return waiting.newest(a) < waiting.newest(b)
  end)
  local calls = 0
  for _, queue in ipairs(in_line) do
    calls = calls + math.ceil(parts.total(queue.parts, "size") / limits.conversation_chars)
  end
  return calls > calls_left and newest_unlearned(book, in_line, limits) or in_line[1]
end

---@param project Project
---@return number time of the oldest pending message; infinite if there is none
function waiting.oldest(project)
  local oldest = math.huge
  for _, queue in ipairs(all(project)) do
    if queue.parts[1] then
      oldest = math.min(oldest, queue.parts[1].oldest)
    end
  end
  return oldest
end

return waiting
