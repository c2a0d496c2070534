-- What the model is shown in a skills pass. It reads much, so a serving engine does it in a job.
local archives = require("archive.store")
local conversation = require("conversation")
local failure = require("base.failure")
local format = require("skills.format")
local framing = require("model.framing")
local index = require("archive.index")
local json = require("base.json")
local jsonl = require("core.jsonl")
local library = require("skills.library")
local memory = require("memory")
local progress = require("skills.progress")
local redact = require("redact")
local render = require("conversation.render")
local tables = require("base.tables")
local text = require("base.text")

local material = {}

local INDEX_ENTRIES = 50
local LIST_CHARS = 8000
local LIST_MARKUP_CHARS = #"- : \n"
local MAX_SESSIONS = 3
local SESSION_CHARS = 16000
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
---@return ListedSkill[] as many as fit
local function listing(skills, prepare)
  local listed, room = {}, LIST_CHARS
  for _, skill in ipairs(skills) do
    local entry = {
      name = prepare(skill.name),
      description = text.ellipsize(prepare(skill.description), format.LIMITS.description),
    }
    room = room - text.length(entry.name .. entry.description) - LIST_MARKUP_CHARS
    if room < 0 then
      break
    end
    listed[#listed + 1] = entry
  end
  return listed
end

---@param project Project
---@param by_request boolean
---@return SkillsPromptFacts? facts nil if memory and context are both empty
function material.gather(project, by_request)
  local known, context = memory.read(project).text, memory.read_context(project).text
  if known == "" and context == "" then
    return nil
  end
  ---@param source string
  local function prepare(source)
    return framing.escape_tags(redact.or_fail(project, source, by_request), TAGS)
  end
  local entries = index.read(project)
  local newest = tables.last(entries, INDEX_ENTRIES)
  return {
    memory = text.ellipsize(prepare(known), project.settings.maxMemoryChars),
    context = prepare(context),
    index = tables.map(newest, function(entry)
      return { id = prepare(entry.id), date = prepare(entry.date), title = prepare(entry.title) }
    end),
    skills = listing(library.all(project), prepare),
    rejected = listing(progress.rejected(project), prepare),
    limits = tables.merge(format.LIMITS, { sessions = MAX_SESSIONS }),
  }
end

---@param project Project
---@param ids string[] as a model wrote them
---@return Archive[] those that are on disk, once each
function material.archives_of(project, ids)
  local seen = {}
  return tables.map(ids, function(id)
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
  local reader <close>, problem = jsonl.open(archive.jsonl, { types = conversation.EVENT_TYPES })
  if not reader then
    failure.raise("cannot read %s: %s", archive.jsonl, problem)
  end
  ---@cast reader -nil
  local blocks, bytes = {}, 0
  for line in reader.next, reader do
    local message = conversation.message((json.decode(line)))
    local block = message and render.block(project, message, by_request)
    blocks[#blocks + 1], bytes = block, bytes + #(block or "")
    if bytes > 16 * SESSION_CHARS then
      blocks, bytes =
        { render.shorten(table.concat(blocks, render.SEPARATOR), 2 * SESSION_CHARS) }, 0
    end
  end
  local whole = framing.escape_tags(table.concat(blocks, render.SEPARATOR), TAGS)
  return render.shorten(whole, SESSION_CHARS)
end

---@param project Project
---@param ids string[] as a model wrote them
---@param by_request boolean
---@return { id: string, conversation: string }[]
function material.read_back(project, ids, by_request)
  local wanted = tables.first(material.archives_of(project, ids), MAX_SESSIONS)
  return tables.map(wanted, function(archive)
    return { id = archive.id, conversation = conversation_of(project, archive, by_request) }
  end)
end

return material
