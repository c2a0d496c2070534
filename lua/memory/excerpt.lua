-- The part of the backlog that one call is shown. What does not fit stays pending.
local render = require("session.render")
local text = require("base.text")
local tuning = require("policy.tuning")
local waiting = require("memory.waiting")

---@class Excerpt
---@field session string
---@field worktree? string as in `Backlog`
---@field is_archived? boolean likewise
---@field seqs integer[]
---@field rest? string what remains of its last message, if only the start of that fits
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
---@return string? rest none if only the names of its tool calls are left out
local function split(project, message, max_tokens, by_request)
  local said = render.said(project, message, by_request)
  local start, rest = render.head_within(said, max_tokens - MARKUP_TOKENS), nil
  if #start < #said then
    start = to_last_break(start)
    rest = said:sub(#start + 1)
  end
  local part = { role = message.role, text = start, calls = {} }
  return render.block(project, part, by_request) .. "\n" .. tuning.marks(project).cut, rest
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
  for message in waiting.messages(queue) do
    local block = assert(render.block(project, message, by_request))
    chars = chars + #render.SEPARATOR + text.length(block)
    tokens = tokens + text.tokens(block .. render.SEPARATOR)
    local overflows = max_tokens and tokens > max_tokens
    if blocks[1] and (overflows or chars > tuning.memory(project).conversation_chars) then
      break
    elseif overflows then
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
