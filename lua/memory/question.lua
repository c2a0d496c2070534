-- Puts together one call of a pass: the memory, the context and the next part of the backlog, each
-- redacted and unable to leave its section of the prompt. It blocks.
local backlog = require("memory.backlog")
local citations = require("memory.citations")
local clock = require("base.clock")
local context_file = require("memory.context")
local document = require("memory.document")
local excerpts = require("memory.excerpt")
local framing = require("model.framing")
local instructions = require("session.instructions")
local ledger = require("memory.ledger")
local newer = require("memory.newer")
local parts = require("memory.backlog_parts")
local policy = require("policy")
local redact = require("redact")
local render = require("session.render")
local scopes = require("memory.scopes")
local selection = require("memory.selection")
local statements = require("memory.statements")
local tables = require("base.tables")
local task = require("memory.task")
local text = require("base.text")
local tuning = require("policy.tuning")
local waiting = require("memory.waiting")
local window = require("model.window")

---@class PassQuestion
---@field system string
---@field prompt string
---@field need integer output tokens
---@field excerpt Excerpt
---@field conversation string as it was shown
---@field ids string[] of the entries shown, but for those that are newer than the conversation
---@field context_kept boolean CONTEXT.md is due to be rewritten, but too long to be shown whole

---@class PassScope
---@field session string the one that set the pass off
---@field only? string it reads all that this session has pending, and nothing else
---@field by_request boolean a person asked
---@field retries_held boolean what held replies cover is tried again too
---@field deadline_ms integer of each call. Its claim goes by this too, whatever a script says later
---@field calls_left integer this one included
---@field passed_over table<string, true> sessions whose reply this pass has held

---All that a call could be shown. The texts are redacted, and their tags escaped.
---@class PassMaterial
---@field project Project
---@field entries PromptEntry[]
---@field entry_count integer of the whole memory
---@field memory_chars integer
---@field context string
---@field instructions InstructionFile[]
---@field forgotten { text: string, section: string }[]
---@field is_newer fun(id: string, time: number): boolean as `newer.judge` gives it
---@field has_home boolean the conversation's worktree has a working context to write
---@field task fun(max_tokens: integer?): EarlierTask?
---@field statements Statement[]
---@field take fun(max_tokens: integer?): Excerpt, string, string? as `excerpts.take`
---@field room? Room

local question = {}

local TAGS = tables.set({
  "memory",
  "working-context",
  "task",
  "conversation",
  "said-later",
  "forgotten",
  "instruction-file",
})

---@param project Project
---@param scope PassScope
---@param book Ledger
---@return Queue? queue with a message that can be read; nil if there is none
---@return Queue[] all
local function next_queue(project, scope, book)
  local queues = waiting.for_pass(project, book, scope)
  local queue = waiting.first(project, book, queues, scope.calls_left)
  if queue and not waiting.messages(queue)() then
    backlog.recount(project, queue.stored.session)
    return next_queue(project, scope, book)
  end
  return queue, queues
end

---@param book Ledger
---@param queue Queue
---@param queues Queue[]
---@return number time of the newest other talk in its worktree
local function latest_beside(book, queue, queues)
  local times = ledger.times(book, queue.stored.worktree)
  local latest = math.max(times.context_at, times.learned_to)
  for _, other in ipairs(queues) do
    local stored = other.stored
    if stored.worktree == queue.stored.worktree and not stored.is_archived then
      latest = math.max(latest, waiting.newest(other))
    end
  end
  return latest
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

---@param material PassMaterial
---@param excerpt Excerpt
---@param max_tokens integer?
---@return string[]? sentences nil if there are none
local function said_later(material, excerpt, max_tokens)
  local later = tables.filter(material.statements, function(statement)
    return statement.is_read and statement.time > excerpt.newest
  end)
  local max_chars = tuning.memory(material.project).statement_chars
  later = statements.newest_within(later, math.min(max_chars, max_tokens or max_chars))
  return later[1] and tables.pluck(later, "text")
end

---Code refuses a forgotten entry in its old wording. Only the model can tell it in another.
---@param material PassMaterial
---@param conversation string
---@return string[]? texts nil if there are none
local function forgotten_near(material, conversation)
  local max_tokens = tuning.memory(material.project).forgotten_tokens
  local near = selection.within(material.forgotten, conversation, max_tokens)
  return near[1] and tables.pluck(near, "text")
end

---@param material PassMaterial
---@param entries PromptEntry[]
---@param time number of the conversation
---@return PromptEntry[]
local function with_newer_marked(material, entries, time)
  return tables.filter_map(entries, function(entry)
    return material.is_newer(entry.id, time) and tables.merge(entry, { is_newer = true }) or entry
  end)
end

---The context comes first, since only one that was shown whole may be replaced. The conversation
---and the memory share the rest.
---@param material PassMaterial
---@param spare integer? tokens; nil for all of the material
---@return MemoryPromptFacts
---@return Excerpt
local function facts_within(material, spare)
  local project, context, entries = material.project, material.context, material.entries
  local instruction_files, for_conversation = material.instructions, nil
  local for_asides = spare and math.floor(spare * tuning.memory(project).task_share)
  if spare then
    local limits = tuning.memory(project)
    if text.tokens(context) > math.min(spare * limits.whole_context_share, material.room.reply) then
      context = render.lines_within(project, context, math.floor(spare * limits.cut_context_share))
    end
    spare = spare - text.tokens(context)
    local share = tuning.conversation(project).instruction_share
    instruction_files = instructions.within(project, instruction_files, math.floor(spare * share))
    for _, file in ipairs(instruction_files) do
      spare = spare - text.tokens(file.text)
    end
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
    instructions = instruction_files[1] and instruction_files,
    conversation = framing.escape_tags(conversation, TAGS),
    date = excerpt.seqs[1] and clock.date(excerpt.newest),
    rejected = rejected,
    room = material.room and material.room.prompt,
  }
  if excerpt.seqs[1] then
    facts.entries = with_newer_marked(material, entries, excerpt.newest)
    facts.later = said_later(material, excerpt, for_asides)
    facts.forgotten = forgotten_near(material, conversation)
  end
  if excerpt.is_latest and not material.has_home then
    excerpt.is_latest, facts.no_context = false, true
  elseif excerpt.is_latest and context ~= material.context then
    excerpt.is_latest, facts.context_kept = false, true
  end
  facts.wants_context = excerpt.is_latest
  facts.task = excerpt.is_latest and material.task(for_asides) or nil
  return facts, excerpt
end

---@param project Project
---@param scope PassScope
---@param book Ledger
---@param queue Queue?
---@param queues Queue[]
---@param may_tidy boolean
---@return PassMaterial? material nil if there is nothing to ask
local function gather(project, scope, book, queue, queues, may_tidy)
  if not (queue or may_tidy) then
    return nil
  end
  local found = scopes.read(project)
  scopes.must_be_readable(found)
  local remembered, chars = found.entries, text.length(found.text)
  local stale = citations.stale(project, remembered, found.paths)
  if not (queue or stale[1]) and chars <= project.settings.maxMemoryChars then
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
    if not queue then
      return { session = scope.session, seqs = {}, newest = 0, is_latest = false }, ""
    end
    local latest = queue.stored.is_archived and math.huge or latest_beside(book, queue, queues)
    local excerpt, conversation, rejected =
      excerpts.take(project, queue, latest, scope.by_request, max_tokens)
    return excerpt, conversation, rejected and as_data(rejected)
  end
  local home = project ---@type Project?
  if queue then
    home = ledger.project_of(project, queue.stored.worktree)
  end
  local safe = as_data(found.text)
  local redacted = safe == found.text and remembered or document.entries(safe)
  return {
    project = project,
    entries = show_entries(remembered, redacted, stale, tuning.memory(project).memory_chars),
    entry_count = #redacted,
    memory_chars = chars,
    context = home and as_data(context_file.read(home).text) or "",
    instructions = instructions.read(home or project, scope.by_request, TAGS),
    forgotten = tables.filter_map(scopes.forgotten(project), function(said)
      return { text = as_data(said), section = "" }
    end),
    is_newer = newer.judge(project, book, remembered),
    has_home = home ~= nil,
    task = function(max_tokens)
      local carried = queue and queue.stored.task
      local first = queue and waiting.messages(queue)()
      return carried and first and task.before(project, carried, first, as_data, max_tokens)
    end,
    statements = tables.filter_map(statements.list(project), function(statement)
      local is_in_reach = statement.kind ~= "request"
        or (queue and statement.worktree == queue.stored.worktree)
      return is_in_reach and tables.merge(statement, { text = as_data(statement.text) }) or nil
    end),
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
  local queue, queues = next_queue(project, scope, book)
  local material = gather(project, scope, book, queue, queues, may_tidy)
  if not material then
    return nil
  end
  local need = text.tokens(material.context) + tuning.memory(project).reply_tokens
  material.room = route and window.room(project, route, need)
  local filled = 1 ---@type number
  if queue and queue.stored.failures > 0 then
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
    conversation = facts.conversation,
    context_kept = facts.context_kept == true,
    ids = tables.filter_map(facts.entries, function(entry)
      return not entry.is_newer and entry.id or nil
    end),
  }
end

---@param project Project
---@return integer tokens that a call takes beside its conversation, roughly
function question.overhead(project)
  local found = scopes.read(project)
  scopes.must_be_readable(found)
  return window.size_of(policy.preview(project, "prompts/memory", {
    entries = show_entries(found.entries, found.entries, {}, tuning.memory(project).memory_chars),
    context = context_file.read(project).text,
    instructions = instructions.read(project, true, TAGS),
    conversation = "",
    wants_context = false,
  }))
end

---What a pass has left undone.
---@param project Project
---@param scope PassScope
---@return integer messages
---@return integer chars by which the memory is over its cap
function question.remainder(project, scope)
  local messages = 0
  for _, queue in ipairs(waiting.for_pass(project, ledger.read(project), scope)) do
    messages = messages + parts.total(queue.parts, "count")
  end
  local over = text.length(scopes.read(project).text) - project.settings.maxMemoryChars
  return messages, math.max(0, over)
end

return question
