-- The part of the backlog that one call is shown. What does not fit stays pending.
local passages_of = require("session.passages")
local render = require("session.render")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local waiting = require("memory.waiting")

---@class Excerpt
---@field session string
---@field worktree? string as in `Backlog`
---@field is_archived? boolean likewise
---@field seqs integer[]
---@field rest? ShownPassage[]|string what remains of its last message, if only the start of that fits. Release 1.0.0 held a text
---@field newest number the time of its last message
---@field is_latest boolean it ends the talk of its worktree, so its reply sets the context there
---@field opening? string the session's first message from the person

local excerpts = {}

local MARKUP_TOKENS = 20 -- a block's heading, and the mark of a cut
-- Best first. Each finds the end of the last such break.
local BREAKS = { "^.*\n()", "^.*[.!?] ()", "^.*。()", "^.*%s()", "^.*，()" }

---@param start string
---@return string start up to a natural break in its second half, if it has one
local function to_last_break(start)
  for _, pattern in ipairs(BREAKS) do
    local after = start:match(pattern)
    if after and after > #start // 2 then
      return start:sub(1, after - 1)
    end
  end
  return start
end

---@param project Project
---@param message PendingMessage too long for one call
---@param max_tokens integer
---@param by_request boolean
---@return string block of its start
---@return ShownPassage[]? rest
local function split(project, message, max_tokens, by_request)
  local passages, fitting = passages_of(project, message, by_request, {}), {}
  for index, passage in ipairs(passages) do
    max_tokens = max_tokens - MARKUP_TOKENS
    local start = render.head_within(passage.text, max_tokens)
    if #start < #passage.text then
      -- A later passage starts the next call, where it may fit whole.
      start = index == 1 and to_last_break(start) or ""
      local rest = tables.last(passages, #passages - index + 1)
      rest[1] = { role = passage.role, text = passage.text:sub(#start + 1) }
      if index == 1 then
        fitting[1] = { role = passage.role, text = start .. "\n" .. tuning.marks(project).cut }
      end
      return assert(render.passages(fitting, {})), rest
    end
    fitting[index], max_tokens = passage, max_tokens - text.tokens(passage.text)
  end
  return assert(render.passages(fitting, {}))
end

---The oldest messages of a queue. There is always at least the start of one.
---@param project Project
---@param queue Queue not empty
---@param latest number the time of the newest other talk in its worktree, pending or not
---@param by_request boolean
---@param max_tokens? integer
---@return Excerpt
---@return string conversation redacted
---@return string? rejected why an earlier reply to it was held
function excerpts.take(project, queue, latest, by_request, max_tokens)
  local stored = queue.stored
  local excerpt = { session = stored.session, seqs = {}, opening = stored.opening }
  excerpt.worktree, excerpt.is_archived = stored.worktree, stored.is_archived
  local blocks, chars, tokens, rejected = {}, -#render.SEPARATOR, 0, nil
  local seen = {}
  for message in waiting.messages(queue) do
    local block = render.block(project, message, by_request, seen)
    if block then
      chars = chars + #render.SEPARATOR + text.length(block)
      tokens = tokens + text.tokens(block .. render.SEPARATOR)
    end
    local overflows = max_tokens and tokens > max_tokens
    if blocks[1] and (overflows or chars > tuning.memory(project).conversation_chars) then
      break
    elseif block and overflows then
      block, excerpt.rest = split(project, message, assert(max_tokens), by_request)
    end
    table.insert(blocks, block)
    table.insert(excerpt.seqs, message.seq)
    excerpt.newest, rejected = message.time, message.rejected or rejected
  end
  excerpt.is_latest = excerpt.seqs[#excerpt.seqs] == queue.parts[#queue.parts].last
    and not excerpt.rest
    and excerpt.newest >= latest
  return excerpt, table.concat(blocks, render.SEPARATOR), rejected
end

return excerpts
