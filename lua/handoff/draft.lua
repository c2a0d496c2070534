-- A handoff while it is being written: where the conversation is split, and the first message and
-- HANDOFF.md that follow from that. Policies give the words; tags and escaping are kept here.
local archives = require("archive.store")
local clock = require("base.clock")
local filepath = require("base.filepath")
local gist_text = require("handoff.gist_text")
local index = require("archive.index")
local policy = require("policy")
local private = require("place.private")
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
---@field list_chars integer the room for the goal, the to-dos, the commands and the files
---@field question? string
---@field focus? string
---@field is_private boolean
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
  return tags.inert(text.escape(value))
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
    log = filepath.relative(log, project.root),
    index = filepath.relative(index.path(project), project.root),
    archived = true,
    created = clock.iso(),
    left_out = 0,
    wait_for = {},
  }
  return (policy.decide(project, "prompts/handoff", tables.merge(facts, more)))
end

---@param gist Gist
---@param question string?
---@return string[] causes that the conversation gives a new session to wait for the user
function drafts.causes_to_wait(gist, question)
  local causes = { question and "question" }
  if gist.stopped_goal then
    table.insert(causes, "goal")
  end
  return causes
end

---@param project Project
---@param session Session
---@param material Material
---@param open { question: string?, focus: string? } one that the user has yet to answer, and what they ask for
---@return Draft
function drafts.new(project, session, material, open)
  local language = drafts.wording(project, session, { language = material.gist.language }).language
  return setmetatable({
    project = project,
    session = session,
    material = material,
    language = language,
    prompt = policy.decide(project, "prompts/summary", { language = language }),
    first_kept = material.first_kept,
    list_chars = tuning.handoff(project).list_chars,
    question = open.question,
    focus = open.focus,
    is_private = private.is_private(session.id),
    archived = true,
    wait_for = drafts.causes_to_wait(material.gist, open.question),
  }, Draft)
end

---@return string rendering of the part to summarise, uncut
function Draft:older()
  local older = tables.first(self.material.blocks, self.first_kept - 1)
  return table.concat(tables.pluck(older, "text"), render.SEPARATOR)
end

---@return integer tokens that this part takes in the session's context
function Draft:older_tokens()
  local tokens = 0
  for position = 1, self.first_kept - 1 do
    tokens = tokens + self.material.blocks[position].held_tokens
  end
  return tokens
end

---@return string
function Draft:recent()
  local blocks = self.material.blocks
  local texts = tables.pluck(tables.last(blocks, #blocks + 1 - self.first_kept), "kept_text")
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
  -- The next handoff has only this message to take a private session's words from.
  local last_said = not self.is_private and self.first_kept - 1 or nil
  local carried, left_out = user_messages.choose(self.material.user_messages, last_said)
  local gist, words, recent = self.material.gist, self:wording(left_out), self:recent()
  local sections = tables.extend({ words.question_heading }, words.other_headings)
  local roles_too = tables.joined(sections, render.HEADINGS)

  local parts = {
    words.opening,
    words.before_summary,
    tags.wrap("handoff", render.escape_headings(self.summary or "", roles_too)),
  }
  tables.extend(parts, gist_text.user_messages(words.before_user_messages, carried, roles_too))
  tables.extend(parts, gist_text.lists(self.project, gist, self.list_chars, roles_too))
  if recent ~= "" then
    recent = render.escape_headings(recent, tables.joined(sections, self.prompt.headings))
    tables.extend(parts, { words.before_recent, tags.wrap("recent-conversation", recent) })
  end
  local all = tables.joined(roles_too, self.prompt.headings)
  local open = { focus = self.focus, question = self.question }
  return table.concat(tables.extend(parts, gist_text.closing(gist, words, open, all)), "\n\n")
end

---Shrinks the tail until the message is within `max_tokens`, or there is no tail.
---@param max_tokens integer
---@return boolean fits
---@return integer tokens
function Draft:fit(max_tokens)
  local blocks, limits = self.material.blocks, tuning.handoff(self.project)
  -- No character takes more than a token.
  self.list_chars = math.floor(math.min(limits.list_chars, max_tokens * 2 * limits.list_share))
  while true do
    local tokens = text.tokens(self:text()) + (self.summary and 0 or self.prompt.tokens)
    local excess = tokens - max_tokens
    if excess <= 0 or self.first_kept > #blocks then
      return excess <= 0, tokens
    end
    while excess > 0 and self.first_kept <= #blocks do
      excess = excess - (blocks[self.first_kept].tokens or 0)
      self.first_kept = self.first_kept + 1
    end
  end
end

---@param automatic boolean
---@return Lineage
function Draft:lineage(automatic)
  local material = self.material
  local said = user_messages.choose(material.user_messages)
  return {
    version = LINEAGE_VERSION,
    parent = self.session.id,
    language = self.language,
    inARow = automatic and material.gist.in_a_row + 1 or 0,
    userMessages = not self.is_private and tables.extend(said, { self.focus }) or nil,
  }
end

---@return string content of HANDOFF.md
function Draft:document()
  return ("%s\n\n%s\n"):format(text.trim(self:wording().document_head), self.summary)
end

return drafts
