-- Puts together one call of a pass: the memory, the context and the next part of the backlog, each
-- redacted and unable to leave its section of the prompt. It blocks.
local backlog = require("memory.backlog")
local citations = require("memory.citations")
local clock = require("base.clock")
local document = require("memory.document")
local framing = require("model.framing")
local ledger = require("memory.ledger")
local memory = require("memory")
local policy = require("policy")
local redact = require("redact")
local render = require("conversation.render")
local tables = require("base.tables")
local text = require("base.text")

---The part of the backlog that one call is shown.
---@class Excerpt
---@field session string
---@field seqs integer[]
---@field newest number the time of its last message
---@field is_latest boolean it ends with the newest message, so its reply sets the context
---@field opening? string the session's first message from the person

---@class PassQuestion
---@field system string
---@field prompt string
---@field need integer output tokens
---@field excerpt Excerpt
---@field ids string[] of the entries shown

---@class PassScope
---@field session string the one that set the pass off
---@field by_request boolean a person asked, so what held replies cover is tried again too
---@field passed_over table<string, true> sessions whose reply this pass has held

local question = {}

local MAX_CONVERSATION_CHARS = 50000
local MAX_MEMORY_CHARS = 200000
local TOKENS_FOR_OPERATIONS = 4096
local TAGS = tables.set({ "memory", "working-context", "conversation" })

---What was stored after the pass began is left for the next one.
---@param project Project
---@param scope PassScope
---@param book Ledger
---@return Backlog[]
local function waiting(project, scope, book)
  local is_held = backlog.held_by(book)
  return backlog.list(project, function(message, session)
    return message.round ~= book.round
      and not scope.passed_over[session]
      and (scope.by_request or not is_held(message, session))
  end)
end

---@param project Project
---@param scope PassScope
---@param entries Backlog[]
---@param book Ledger
---@return Excerpt
---@return string conversation
---@return string? rejected
local function take_excerpt(project, scope, entries, book)
  local entry = entries[1]
  local excerpt = { session = entry.session, seqs = {}, opening = entry.opening }
  local blocks, chars, rejected = {}, -#render.SEPARATOR, nil
  for _, message in ipairs(entry.messages) do
    local block = assert(render.block(project, message, scope.by_request))
    chars = chars + #render.SEPARATOR + text.length(block)
    if chars > MAX_CONVERSATION_CHARS and blocks[1] then
      break
    end
    table.insert(blocks, block)
    table.insert(excerpt.seqs, message.seq)
    excerpt.newest, rejected = message.time, message.rejected or rejected
  end
  excerpt.is_latest = #blocks == #entry.messages and excerpt.newest >= book.context_at
  for _, other in ipairs(entries) do
    excerpt.is_latest = excerpt.is_latest and backlog.newest(other) <= excerpt.newest
  end
  return excerpt, table.concat(blocks, render.SEPARATOR), rejected
end

---The document is redacted whole, since a secret can span entries. One that does leaves entries
---with ids of their own, and operations on those are skipped.
---@param stored Entry[]
---@param redacted Entry[]
---@param stale StaleEntry[]
---@return PromptEntry[]
local function show_entries(stored, redacted, stale)
  local shown, chars, missing = {}, 0, {}
  for _, found in ipairs(stale) do
    missing[found.id] = tables.extend(missing[found.id] or {}, { found.path })
  end
  for index, entry in ipairs(redacted) do
    chars = chars + text.length(entry.text)
    if chars > MAX_MEMORY_CHARS then
      break
    end
    local paths = missing[entry.id]
    shown[index] = {
      id = (#stored == #redacted and stored[index] or entry).id,
      section = entry.section,
      text = entry.text:gsub("\n", "\n  "),
      missing = paths and tables.map(paths, text.escape),
    }
  end
  return shown
end

---@param project Project
---@param scope PassScope
---@param may_tidy boolean with no conversation, still ask if the memory is too long or out of date
---@return PassQuestion? question nil if there is nothing to ask
function question.next(project, scope, may_tidy)
  local book, found = ledger.read(project), memory.read(project)
  local entries = waiting(project, scope, book)
  if not (entries[1] or may_tidy) then
    return nil
  end
  memory.must_be_readable(found)
  local remembered, chars = document.entries(found.text), text.length(found.text)
  local stale = citations.stale(project, remembered, found.paths)
  local excerpt = { session = scope.session, seqs = {}, newest = 0, is_latest = false }
  local said, rejected = "", nil
  if entries[1] then
    excerpt, said, rejected = take_excerpt(project, scope, entries, book)
  elseif not stale[1] and chars <= project.settings.maxMemoryChars then
    return nil
  end

  ---@param source string
  ---@return string
  local function as_data(source)
    return framing.escape_tags(redact.or_fail(project, source, scope.by_request), TAGS)
  end
  local context = as_data(memory.read_context(project).text)
  local safe = as_data(found.text)
  local redacted = safe == found.text and remembered or document.entries(safe)
  local shown = show_entries(remembered, redacted, stale)
  local answer = policy.decide(project, "prompts/memory", {
    entries = shown,
    unshown = #redacted - #shown,
    memory_chars = chars,
    context = context,
    conversation = framing.escape_tags(said, TAGS),
    date = entries[1] and clock.date(excerpt.newest),
    wants_context = excerpt.is_latest,
    rejected = rejected and as_data(rejected),
  })
  return {
    system = answer.system,
    prompt = answer.prompt,
    need = text.tokens(context) + TOKENS_FOR_OPERATIONS,
    excerpt = excerpt,
    ids = tables.map(shown, function(entry)
      return entry.id
    end),
  }
end

---What a pass has left undone.
---@param project Project
---@param scope PassScope
---@return integer messages
---@return integer chars by which the memory is over its cap
function question.remainder(project, scope)
  local messages = 0
  for _, entry in ipairs(waiting(project, scope, ledger.read(project))) do
    messages = messages + #entry.messages
  end
  local over = text.length(memory.read(project).text) - project.settings.maxMemoryChars
  return messages, math.max(0, over)
end

return question
