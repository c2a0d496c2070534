-- What the model is shown in a skills pass. It reads much, so a serving engine does it in a job.
local archives = require("archive.store")
local context_file = require("memory.context")
local failure = require("base.failure")
local format = require("skills.format")
local framing = require("model.framing")
local index = require("archive.index")
local library = require("skills.library")
local log = require("hosts.log")
local progress = require("skills.progress")
local redact = require("redact")
local render = require("session.render")
local scopes = require("memory.scopes")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local window = require("model.window")

local material = {}

local LIST_MARKUP_CHARS = #"- : \n"
local ITEM_MARKUP_TOKENS = 4
local TAGS = tables.set({
  "project-memory",
  "project-context",
  "session-index",
  "existing-skills",
  "rejected-skills",
  "archived-session",
})

---@param skills ListedSkill[]
---@param prepare fun(source: string): string
---@param room integer chars
---@return ListedSkill[] as many as fit
local function listing(skills, prepare, room)
  local listed = {}
  for _, skill in ipairs(skills) do
    local entry = {
      name = prepare(skill.name),
      description = text.ellipsize(prepare(skill.description), format.MAX_DESCRIPTION_CHARS),
    }
    room = room - text.length(entry.name .. entry.description) - LIST_MARKUP_CHARS
    if room < 0 then
      break
    end
    table.insert(listed, entry)
  end
  return listed
end

---@param project Project
---@param by_request boolean
---@return SkillsPromptFacts? facts nil if memory and context are both empty
function material.gather(project, by_request)
  local known, context = scopes.read(project).text, context_file.read(project).text
  if known == "" and context == "" then
    return nil
  end
  ---@param source string
  local function prepare(source)
    return framing.escape_tags(redact.or_fail(project, source, by_request), TAGS)
  end
  local limits = tuning.skills(project)
  local newest = tables.last(index.read(project), limits.index_entries)
  return {
    memory = text.ellipsize(prepare(known), project.settings.maxMemoryChars),
    context = prepare(context),
    index = tables.filter_map(newest, function(entry)
      return { id = prepare(entry.id), date = prepare(entry.date), title = prepare(entry.title) }
    end),
    skills = listing(library.all(project), prepare, limits.list_chars),
    rejected = listing(progress.rejected(project), prepare, limits.list_chars),
    limits = {
      name = format.MAX_NAME_CHARS,
      description = format.MAX_DESCRIPTION_CHARS,
      min_body = limits.least_body_chars,
      max_body = limits.body_chars,
      reason = limits.reason_chars,
      sessions = limits.sessions,
    },
  }
end

---@param project Project
---@param ids string[] as a model wrote them
---@return Archive[] those that are on disk, once each
function material.archives_of(project, ids)
  local seen = {}
  return tables.filter_map(ids, function(id)
    local archive = archives.find(project, text.trim(id))
    if not archive or seen[archive.id] then
      return nil
    end
    seen[archive.id] = true
    return archive
  end)
end

---Holds little more than the two ends of the log, however long it is.
---@param project Project
---@param archive Archive
---@param by_request boolean
---@return string
local function conversation_of(project, archive, by_request)
  local reader <close>, problem = log.open(archive.jsonl)
  if not reader then
    failure.raise("cannot read %s: %s", archive.jsonl, problem)
  end
  ---@cast reader -nil
  local blocks, bytes, max_chars = {}, 0, tuning.skills(project).session_chars
  for entry in reader.next, reader do
    local block = entry.message and render.block(project, entry.message, by_request)
    if block then
      table.insert(blocks, block)
      bytes = bytes + #block
    end
    if bytes > 16 * max_chars then
      blocks, bytes =
        { render.shorten(project, table.concat(blocks, render.SEPARATOR), 2 * max_chars) }, 0
    end
  end
  -- Escapes lengthen the text, and a cut can leave a tag's name where a longer one stood.
  local whole = framing.escape_tags(table.concat(blocks, render.SEPARATOR), TAGS)
  return framing.escape_tags(render.shorten(project, whole, max_chars), TAGS)
end

---@param project Project
---@param ids string[] as a model wrote them
---@param by_request boolean
---@return { id: string, conversation: string }[]
function material.read_back(project, ids, by_request)
  local wanted = tables.first(material.archives_of(project, ids), tuning.skills(project).sessions)
  return tables.filter_map(wanted, function(archive)
    return { id = archive.id, conversation = conversation_of(project, archive, by_request) }
  end)
end

---@param item table<string, string>
---@return integer
local function tokens_of(item)
  local tokens = ITEM_MARKUP_TOKENS
  for _, value in pairs(item) do
    tokens = tokens + text.tokens(value)
  end
  return tokens
end

---@param items table<string, string>[]
---@return integer
local function total_tokens(items)
  local tokens = 0
  for _, item in ipairs(items) do
    tokens = tokens + tokens_of(item)
  end
  return tokens
end

---@param items table<string, string>[]
---@param max_tokens integer
---@param from "first"|"last"
---@return table[] items as many from that end as fit
local function as_many_as_fit(items, max_tokens, from)
  local count = 0
  while count < #items do
    max_tokens = max_tokens - tokens_of(items[from == "first" and count + 1 or #items - count])
    if max_tokens < 0 then
      break
    end
    count = count + 1
  end
  return tables[from](items, count)
end

---@param project Project
---@param sessions { id: string, conversation: string }[]
---@param max_tokens integer
---@return { id: string, conversation: string }[]
local function sessions_within(project, sessions, max_tokens)
  local shares, cut = window.share(max_tokens, tables.filter_map(sessions, tokens_of)), {}
  for position, session in ipairs(sessions) do
    local shortened = render.shorten_to_tokens(project, session.conversation, shares[position])
    cut[position] = { id = session.id, conversation = framing.escape_tags(shortened, TAGS) }
  end
  return cut
end

---Cuts the material down for a small window. Its parts share the tokens evenly, but sessions that
---the model asked for have a share of their own.
---@param project Project
---@param facts SkillsPromptFacts
---@param spare integer? tokens; nil for all of it
---@return SkillsPromptFacts
function material.within(project, facts, spare)
  if not spare then
    return facts
  end
  local wants = {
    text.tokens(facts.memory),
    text.tokens(facts.context),
    total_tokens(facts.index),
    total_tokens(facts.skills),
    total_tokens(facts.rejected),
  }
  local sessions_share = math.floor(spare * tuning.skills(project).sessions_share)
  local for_sessions = math.min(total_tokens(facts.sessions or {}), sessions_share)
  local shares = window.share(spare - for_sessions, wants)
  for _, share in ipairs(shares) do
    spare = spare - share
  end
  local for_memory, for_context, for_index, for_skills, for_rejected = table.unpack(shares)
  return tables.merge(facts, {
    memory = framing.escape_tags(render.lines_within(project, facts.memory, for_memory), TAGS),
    context = framing.escape_tags(render.lines_within(project, facts.context, for_context), TAGS),
    index = as_many_as_fit(facts.index, for_index, "last"),
    skills = as_many_as_fit(facts.skills, for_skills, "first"),
    rejected = as_many_as_fit(facts.rejected, for_rejected, "last"),
    sessions = facts.sessions and sessions_within(project, facts.sessions, spare),
  })
end

return material
