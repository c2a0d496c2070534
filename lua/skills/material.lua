-- What the model is shown in a skills pass. It reads much, so a serving engine does it in a job.
local context_file = require("memory.context")
local format = require("skills.format")
local framing = require("model.framing")
local index = require("archive.index")
local library = require("skills.library")
local readback = require("skills.readback")
local redact = require("redact")
local rejections = require("skills.rejections")
local render = require("session.render")
local retirement = require("skills.retirement")
local revision = require("skills.revision")
local scopes = require("memory.scopes")
local sharing = require("skills.sharing")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local usage = require("skills.usage")
local window = require("model.window")

local material = {}

local LIST_MARKUP_CHARS = #"- : \n"
local MAX_CHANGE_CHARS = 200
local ITEM_MARKUP_TOKENS = 4
local TAGS = tables.set({
  "project-memory",
  "project-context",
  "session-index",
  "session-commands",
  "existing-skills",
  "skill-body",
  "rejected-skills",
  "archived-session",
})

---@param project Project
---@param by_request boolean
---@return fun(source: string): string prepare makes text fit to stand in the prompt
local function preparer(project, by_request)
  return function(source)
    return framing.escape_tags(redact.or_fail(project, source, by_request), TAGS)
  end
end

---@param commands ShownCommand[]
---@return ShownCommand[]
local function escaped(commands)
  return tables.filter_map(commands, function(run)
    return tables.merge(run, {
      command = render.escape_headings(framing.escape_tags(run.command, TAGS), render.HEADINGS),
      folder = run.folder and framing.escape_tags(run.folder, TAGS),
    })
  end)
end

---@param sessions SessionCommands[]
---@return SessionCommands[]
local function with_commands(sessions)
  return tables.filter(sessions, function(session)
    return session.commands[1]
  end)
end

---@param skills (Skill|Rejection)[]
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
    if skill.change then
      entry.change = text.ellipsize(prepare(table.concat(skill.change, " ")), MAX_CHANGE_CHARS)
    end
    room = room - text.length(entry.name .. (entry.change or entry.description)) - LIST_MARKUP_CHARS
    if room < 0 then
      break
    end
    table.insert(listed, entry)
  end
  return listed
end

---A skill is shown whole or not at all, since its revision replaces all of it.
---@param project Project
---@param skills StoredSkill[]
---@param prepare fun(source: string): string
---@return { name: string, body: string }[] as many of the latest used as fit, those last
local function bodies_of(project, skills, prepare)
  local counts, room, bodies = usage.read(project), tuning.skills(project).bodies_chars, {}
  table.sort(skills, function(a, b)
    local ours, theirs =
      (counts[a.name] or {}).last_used or 0, (counts[b.name] or {}).last_used or 0
    return ours > theirs or ours == theirs and a.path < b.path
  end)
  for _, skill in ipairs(skills) do
    if skill.body ~= "" and text.length(skill.body) <= room then
      room = room - text.length(skill.body)
      table.insert(bodies, 1, { name = skill.name, body = prepare(skill.body) })
    end
  end
  return bodies
end

---@param project Project
---@param by_request boolean
---@return SkillsPromptFacts? facts nil if there is no memory, context or command
---@return table<string, string>? versions each skill's `revision.digest`, by name
function material.gather(project, by_request)
  local prepare, limits = preparer(project, by_request), tuning.skills(project)
  local known, context = scopes.read(project).text, context_file.read(project).text
  local newest = tables.last(index.read(project), limits.index_entries)
  local ids = tables.filter_map(newest, function(entry)
    return entry.id
  end)
  local commands = with_commands(readback.latest_commands(project, ids, by_request))
  if known == "" and context == "" and not commands[1] then
    return nil
  end
  sharing.update(project, true)
  local skills, versions = library.usable(project), {}
  for _, skill in ipairs(skills) do
    versions[skill.name] = revision.digest(skill)
  end
  local rejected = tables.last(rejections.all(project), limits.rejections)
  local facts = {
    memory = text.ellipsize(prepare(known), project.settings.maxMemoryChars),
    context = prepare(context),
    index = tables.filter_map(newest, function(entry)
      return { id = prepare(entry.id), date = prepare(entry.date), title = prepare(entry.title) }
    end),
    commands = tables.filter_map(commands, function(session)
      return { id = session.id, commands = escaped(session.commands) }
    end),
    skills = listing(library.all(project), prepare, limits.list_chars),
    bodies = bodies_of(project, skills, prepare),
    rejected = listing(
      tables.extend(rejected, retirement.all(project)),
      prepare,
      limits.list_chars
    ),
    limits = {
      name = format.MAX_NAME_CHARS,
      description = format.MAX_DESCRIPTION_CHARS,
      min_body = limits.least_body_chars,
      max_body = limits.body_chars,
      reason = limits.reason_chars,
      sessions = limits.sessions,
    },
  }
  return facts, versions
end

---@param project Project
---@param archive Archive
---@param by_request boolean
---@return ReadSession
local function read_back(project, archive, by_request)
  local limits = tuning.skills(project)
  -- Escapes lengthen the text, and a cut can leave a tag's name where a longer one stood.
  local whole = framing.escape_tags(readback.conversation(project, archive, by_request), TAGS)
  local commands = readback.commands(project, archive, by_request)
  return {
    id = archive.id,
    conversation = framing.escape_tags(render.shorten(project, whole, limits.session_chars), TAGS),
    commands = escaped(readback.best(commands, limits.session_commands_chars, text.length)),
  }
end

---@param project Project
---@param facts SkillsPromptFacts
---@param wanted { sessions: string[], skills: string[] } as a model wrote them
---@param by_request boolean
---@return SkillsPromptFacts
function material.with_wanted(project, facts, wanted, by_request)
  local limits, asked = tuning.skills(project), {}
  local is_wanted = tables.set(tables.first(wanted.skills, limits.sessions))
  for _, skill in ipairs(library.usable(project)) do
    if is_wanted[skill.name] and text.length(skill.body) <= limits.body_chars then
      table.insert(asked, { name = skill.name, body = preparer(project, by_request)(skill.body) })
    end
  end
  local others = tables.filter(facts.bodies or {}, function(skill)
    return not is_wanted[skill.name]
  end)
  local archives = tables.first(readback.archives_of(project, wanted.sessions), limits.sessions)
  return tables.merge(facts, {
    bodies = tables.extend(others, asked),
    sessions = tables.filter_map(archives, function(archive)
      return read_back(project, archive, by_request)
    end),
  })
end

---@param item table<string, string>
---@return integer
local function tokens_of(item)
  local tokens = ITEM_MARKUP_TOKENS
  for _, value in pairs(item) do
    tokens = tokens + (type(value) == "string" and text.tokens(value) or 0)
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
---@param sessions ReadSession[]
---@param max_tokens integer of which their commands may take half
---@return ReadSession[]
local function sessions_within(project, sessions, max_tokens)
  sessions = readback.within(sessions, max_tokens // 2, text.tokens) --[[@as ReadSession[] ]]
  max_tokens = max_tokens - readback.tokens_of(sessions)
  local shares, cut = window.share(max_tokens, tables.filter_map(sessions, tokens_of)), {}
  for position, session in ipairs(sessions) do
    local shortened = render.shorten_to_tokens(project, session.conversation, shares[position])
    cut[position] = tables.merge(session, { conversation = framing.escape_tags(shortened, TAGS) })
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
    readback.tokens_of(facts.commands),
    total_tokens(facts.bodies),
  }
  local sessions_share = math.floor(spare * tuning.skills(project).sessions_share)
  local sessions = facts.sessions or {}
  local for_sessions =
    math.min(total_tokens(sessions) + readback.tokens_of(sessions), sessions_share)
  local shares = window.share(spare - for_sessions, wants)
  for _, share in ipairs(shares) do
    spare = spare - share
  end
  local for_memory, for_context, for_index, for_skills, for_rejected, for_commands, for_bodies =
    table.unpack(shares)
  return tables.merge(facts, {
    memory = framing.escape_tags(render.lines_within(project, facts.memory, for_memory), TAGS),
    context = framing.escape_tags(render.lines_within(project, facts.context, for_context), TAGS),
    index = as_many_as_fit(facts.index, for_index, "last"),
    skills = as_many_as_fit(facts.skills, for_skills, "first"),
    rejected = as_many_as_fit(facts.rejected, for_rejected, "last"),
    commands = with_commands(readback.within(facts.commands, for_commands, text.tokens)),
    bodies = as_many_as_fit(facts.bodies, for_bodies, "last"),
    sessions = facts.sessions and sessions_within(project, facts.sessions, spare),
  })
end

return material
