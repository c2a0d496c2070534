-- Turns a session's conversation into what a handoff is made from, all of it redacted. Runs as a job.
local conversation = require("session.conversation")
local gist = require("handoff.gist")
local json = require("base.json")
local redact = require("redact")
local render = require("session.render")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local user_messages = require("handoff.user_messages")

---@class Block one message
---@field text? string as the summary call sees it, if it does
---@field kept_text? string as the new session sees it, if it may be kept
---@field tokens? integer what that takes
---@field held_tokens integer what the message takes in the session's context, where nothing is cut

---@class Material
---@field blocks Block[]
---@field first_kept integer the position of the first block of the longest tail
---@field gist Gist
---@field user_messages RankedMessages

local material = {}

local FRAME_TOKENS = 6 -- of a message's role and separators

---@param message Message
---@return integer
local function uncut_tokens(message)
  if message.is_inner then
    return 0 -- only the program's own output is in the context
  end
  local tokens = text.tokens(message.text) + FRAME_TOKENS
  for _, call in ipairs(message.calls) do
    tokens = tokens + text.tokens(call.name .. json.encode(call.arguments))
  end
  return tokens
end

---The threshold counts what the session's context holds, so the split does too.
---@param blocks Block[]
---@param keep_tokens integer
---@return integer first_kept
local function split(blocks, keep_tokens)
  local first, room = #blocks + 1, keep_tokens
  while first > 1 and room > 0 and (first > #blocks or blocks[first - 1].held_tokens <= room) do
    first = first - 1
    room = room - blocks[first].held_tokens
  end
  return first
end

---A tail can start at any message, so none leans on what is above it.
---@param project Project
---@param message Message
---@param by_request boolean
---@return string? block as one of the newest messages; none if nothing of it is shown
function material.kept_text(project, message, by_request)
  if message.role == "handoff" then
    return tuning.marks(project).earlier_handoff
  end
  return render.block(project, message, by_request)
end

---@param project Project
---@param source GistSource
---@param pages UndecodedPage[]
---@param counted table<integer, integer> the host's own count of each message's tokens, by position
---@return Material
function material.read(project, source, pages, counted)
  local entries = tables.filter(conversation.decode(pages), function(entry)
    return entry.message ~= nil
  end)
  local blocks, seen = {}, {}
  for position, entry in ipairs(entries) do
    local message = assert(entry.message)
    local rendered = render.block(project, message, source.by_request, seen)
    if message.role == "handoff" then
      -- It goes uncut: its recent messages have never been summarised.
      local said = redact.or_fail(project, message.text, source.by_request)
      rendered = render.HANDOFF_HEADING .. "\n" .. said
    end
    blocks[position] = {
      text = rendered,
      -- The host also counts thinking and images, but counts Chinese far too low.
      held_tokens = math.max(uncut_tokens(message), counted[entry.position] or 0),
    }
  end
  local first_kept = split(blocks, project.settings.handoffKeepTokens)
  for position = first_kept, #blocks do
    local kept = material.kept_text(project, assert(entries[position].message), source.by_request)
    blocks[position].kept_text = kept
    blocks[position].tokens = kept and text.tokens(kept .. render.SEPARATOR)
  end
  local found = gist.of_entries(project, source, entries)
  return {
    blocks = blocks,
    first_kept = first_kept,
    gist = found,
    user_messages = user_messages.rank(project, found.said),
  }
end

return material
