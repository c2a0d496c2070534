-- Puts together one call of a pass: the memory, the context and the next part of the backlog, each
-- redacted and unable to leave its section of the prompt. It blocks.
local backlog = require("memory.backlog")
local citations = require("memory.citations")
local clock = require("base.clock")
local context_file = require("memory.context")
local document = require("memory.document")
local excerpts = require("memory.excerpt")
local framing = require("model.framing")
local ledger = require("memory.ledger")
local policy = require("policy")
local redact = require("redact")
local render = require("session.render")
local scopes = require("memory.scopes")
local selection = require("memory.selection")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local window = require("model.window")

---@class PassQuestion
---@field system string
---@field prompt string
---@field need integer output tokens
---@field excerpt Excerpt
---@field ids string[] of the entries shown
---@field context_kept boolean CONTEXT.md is due to be rewritten, but too long to be shown whole

---@class PassScope
---@field session string the one that set the pass off
---@field by_request boolean a person asked, so what held replies cover is tried again too
---@field deadline_ms integer of each call. Its claim goes by this too, whatever a script says later
---@field passed_over table<string, true> sessions whose reply this pass has held

---All that a call could be shown. The texts are redacted, and their tags escaped.
---@class PassMaterial
---@field project Project
---@field entries PromptEntry[]
---@field entry_count integer of the whole memory
---@field memory_chars integer
---@field context string
---@field take fun(max_tokens: integer?): Excerpt, string, string? as `excerpts.take`
---@field room? Room

local question = {}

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

---@param path string
---@return string
local function inert(path)
  return framing.escape_tags(text.escape(path), TAGS)
end

---The document is redacted whole, since a secret can span entries. One that does leaves entries
---with ids of their own, and operations on those are skipped.
---@param stored Entry[]
---@param redacted Entry[]
---@param stale StaleEntry[]
---@param max_chars integer
---@return PromptEntry[]
local function show_entries(stored, redacted, stale, max_chars)
  local shown, chars, missing = {}, 0, {}
  for _, found in ipairs(stale) do
    missing[found.id] = tables.extend(missing[found.id] or {}, { found.path })
  end
  for index, entry in ipairs(redacted) do
    chars = chars + text.length(entry.text)
    if chars > max_chars then
      break
    end
    local paths = missing[entry.id]
    shown[index] = {
      id = (#stored == #redacted and stored[index] or entry).id,
      section = entry.section,
      text = entry.text:gsub("\n", "\n  "),
      missing = paths and tables.filter_map(paths, inert),
    }
  end
  return shown
end

---The context comes first, since only one that was shown whole may be replaced. The conversation
---and the memory share the rest.
---@param material PassMaterial
---@param spare integer? tokens; nil for all of the material
---@return MemoryPromptFacts
---@return Excerpt
local function facts_within(material, spare)
  local project, context, entries = material.project, material.context, material.entries
  local for_conversation
  if spare then
    local limits = tuning.memory(project)
    if text.tokens(context) > math.min(spare * limits.whole_context_share, material.room.reply) then
      context = render.lines_within(project, context, math.floor(spare * limits.cut_context_share))
    end
    spare = spare - text.tokens(context)
    for_conversation = window.share(spare, { spare, selection.tokens(entries) })[1]
  end
  local excerpt, conversation, rejected = material.take(for_conversation)
  if spare then
    entries = selection.within(entries, conversation, spare - text.tokens(conversation))
  end
  local facts = {
    entries = entries,
    unshown = material.entry_count - #entries,
    memory_chars = material.memory_chars,
    context = context,
    conversation = framing.escape_tags(conversation, TAGS),
    date = excerpt.seqs[1] and clock.date(excerpt.newest),
    rejected = rejected,
    room = material.room and material.room.prompt,
  }
  if excerpt.is_latest and context ~= material.context then
    excerpt.is_latest, facts.context_kept = false, true
  end
  facts.wants_context = excerpt.is_latest
  return facts, excerpt
end

---@param project Project
---@param scope PassScope
---@param book Ledger
---@param pending Backlog[]
---@param may_tidy boolean
---@return PassMaterial? material nil if there is nothing to ask
local function gather(project, scope, book, pending, may_tidy)
  if not (pending[1] or may_tidy) then
    return nil
  end
  local found = scopes.read(project)
  scopes.must_be_readable(found)
  local remembered, chars = found.entries, text.length(found.text)
  local stale = citations.stale(project, remembered, found.paths)
  if not (pending[1] or stale[1]) and chars <= project.settings.maxMemoryChars then
    return nil
  end

  ---@param source string
  ---@return string
  local function as_data(source)
    return framing.escape_tags(redact.or_fail(project, source, scope.by_request), TAGS)
  end
  ---@param max_tokens integer?
  ---@return Excerpt, string, string?
  local function take(max_tokens)
    if not pending[1] then
      return { session = scope.session, seqs = {}, newest = 0, is_latest = false }, ""
    end
    local excerpt, conversation, rejected =
      excerpts.take(project, pending, book.context_at, scope.by_request, max_tokens)
    return excerpt, conversation, rejected and as_data(rejected)
  end
  local safe = as_data(found.text)
  local redacted = safe == found.text and remembered or document.entries(safe)
  return {
    project = project,
    entries = show_entries(remembered, redacted, stale, tuning.memory(project).memory_chars),
    entry_count = #redacted,
    memory_chars = chars,
    context = as_data(context_file.read(project).text),
    take = take,
  }
end

---Throws a failure if the model's window is too small for any question.
---@param project Project
---@param scope PassScope
---@param route Route? with its limits
---@param may_tidy boolean with no conversation, still ask if the memory is too long or out of date
---@return PassQuestion? question nil if there is nothing to ask
function question.next(project, scope, route, may_tidy)
  local book = ledger.read(project)
  local pending = waiting(project, scope, book)
  local material = gather(project, scope, book, pending, may_tidy)
  if not material then
    return nil
  end
  local need = text.tokens(material.context) + tuning.memory(project).reply_tokens
  material.room = route and window.room(project, route, need)
  local filled = 1 ---@type number
  if pending[1] and pending[1].failures > 0 then
    filled = tuning.window(project).cautious_share
  end
  local spare = window.spare(material.room, function(tokens)
    return policy.preview(project, "prompts/memory", (facts_within(material, tokens)))
  end, filled)
  local facts, excerpt = facts_within(material, spare)
  local answer = policy.decide(project, "prompts/memory", facts)
  return {
    system = answer.system,
    prompt = answer.prompt,
    need = need,
    excerpt = excerpt,
    context_kept = facts.context_kept == true,
    ids = tables.filter_map(facts.entries, function(entry)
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
  for _, stored in ipairs(waiting(project, scope, ledger.read(project))) do
    messages = messages + #stored.messages
  end
  local over = text.length(scopes.read(project).text) - project.settings.maxMemoryChars
  return messages, math.max(0, over)
end

return question
