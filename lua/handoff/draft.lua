-- A handoff while it is being written: where the conversation is split, and the first message and
-- HANDOFF.md that follow from that. Policies give the words; tags and escaping are kept here.
local archives = require("archive.store")
local clock = require("base.clock")
local filepath = require("base.filepath")
local index = require("archive.index")
local policy = require("policy")
local render = require("session.render")
local tables = require("base.tables")
local tags = require("handoff.tags")
local text = require("base.text")
local tuning = require("policy.tuning")
local user_messages = require("handoff.user_messages")

---@class Draft
---@field project Project
---@field session Session
---@field material Material
---@field language string one that the policies have words for
---@field prompt SummaryPromptAnswer
---@field first_kept integer the position of the first block of the tail
---@field question? string
---@field summary? string
---@field archived boolean
---@field wait_for string[]
local Draft = {}
Draft.__index = Draft

local drafts = {}

local LINEAGE_VERSION = 1

---@param value string
---@return string
local function inert(value)
  return tags.escape(text.escape(value))
end

---@param project Project
---@param session { id: string, cwd: string }
---@param more table the language, and any facts that differ from a plain handoff's
---@return HandoffPromptAnswer
function drafts.wording(project, session, more)
  local log = archives.locate(project, session.id).markdown
  local facts = {
    session = inert(session.id),
    cwd = inert(filepath.with_slashes(session.cwd)),
    root = inert((project.root:gsub("/$", ""))),
    log = filepath.within(log, project.root),
    index = filepath.within(index.path(project), project.root),
    archived = true,
    created = clock.iso(),
    left_out = 0,
    wait_for = {},
  }
  return (policy.decide(project, "prompts/handoff", tables.merge(facts, more)))
end

---@param blocks Block[]
---@param keep_tokens integer
---@return integer first_kept
local function split(blocks, keep_tokens)
  local first, room = #blocks + 1, keep_tokens
  while first > 1 and room > 0 and (first > #blocks or blocks[first - 1].tokens <= room) do
    first = first - 1
    room = room - blocks[first].tokens
  end
  return first
end

---@param project Project
---@param session Session
---@param material Material
---@param question string? one that the user has yet to answer
---@return Draft
function drafts.new(project, session, material, question)
  local language = drafts.wording(project, session, { language = material.language }).language
  return setmetatable({
    project = project,
    session = session,
    material = material,
    language = language,
    prompt = policy.decide(project, "prompts/summary", { language = language }),
    first_kept = split(material.blocks, project.settings.handoffKeepTokens),
    question = question,
    archived = true,
    wait_for = { question and "question" },
  }, Draft)
end

---@return string rendering of the part to summarise, uncut
function Draft:older()
  local texts = {}
  for position = 1, self.first_kept - 1 do
    texts[position] = self.material.blocks[position].text
  end
  return table.concat(texts, render.SEPARATOR)
end

---@return string
function Draft:recent()
  local texts = {}
  for position = self.first_kept, #self.material.blocks do
    local block = self.material.blocks[position]
    table.insert(
      texts,
      block.is_handoff and tuning.marks(self.project).earlier_handoff or block.text
    )
  end
  return table.concat(texts, render.SEPARATOR)
end

---@param left_out? integer
---@return HandoffPromptAnswer
function Draft:wording(left_out)
  return drafts.wording(self.project, self.session, {
    language = self.language,
    archived = self.archived,
    wait_for = self.wait_for,
    left_out = left_out,
  })
end

---@return string
function Draft:text()
  local carried, left_out = user_messages.choose(self.material.user_messages, self.first_kept - 1)
  local words, recent = self:wording(left_out), self:recent()
  local sections = tables.extend({ words.question_heading }, words.other_headings)
  local roles_too = tables.joined(sections, render.HEADINGS)
  local summary_too = tables.joined(sections, self.prompt.headings)

  local parts = {
    words.opening,
    words.before_summary,
    tags.wrap("handoff", render.escape_headings(self.summary or "", roles_too)),
  }
  if carried[1] then
    table.insert(parts, words.before_user_messages)
  end
  for _, said in ipairs(carried) do
    table.insert(parts, tags.wrap("user-message", render.escape_headings(said, roles_too)))
  end
  if recent ~= "" then
    recent = render.escape_headings(recent, summary_too)
    tables.extend(parts, { words.before_recent, tags.wrap("recent-conversation", recent) })
  end
  if self.question then
    local question =
      render.escape_headings(render.escape_headings(self.question, roles_too), summary_too)
    tables.extend(parts, { words.question_heading, tags.wrap("pending-question", question) })
  end
  table.insert(parts, words.ending)
  return table.concat(parts, "\n\n")
end

---Shrinks the tail until the message is within `max_tokens`, or there is no tail.
---@param max_tokens integer
---@return boolean fits
---@return integer tokens
function Draft:fit(max_tokens)
  local blocks = self.material.blocks
  while true do
    local tokens = text.tokens(self:text()) + (self.summary and 0 or self.prompt.tokens)
    local excess = tokens - max_tokens
    if excess <= 0 or self.first_kept > #blocks then
      return excess <= 0, tokens
    end
    while excess > 0 and self.first_kept <= #blocks do
      excess = excess - blocks[self.first_kept].tokens
      self.first_kept = self.first_kept + 1
    end
  end
end

---@param automatic boolean
---@return Lineage
function Draft:lineage(automatic)
  local material = self.material
  return {
    version = LINEAGE_VERSION,
    parent = self.session.id,
    language = self.language,
    inARow = automatic and material.in_a_row + 1 or 0,
    userMessages = user_messages.choose(material.user_messages, #material.blocks),
  }
end

---@return string content of HANDOFF.md
function Draft:document()
  return ("%s\n\n%s\n"):format(text.trim(self:wording().document_head), self.summary)
end

return drafts
