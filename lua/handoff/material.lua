-- Turns a session's conversation into what a handoff is made from, all of it redacted. Runs as a job.
local conversation = require("session.conversation")
local filepath = require("base.filepath")
local lineage = require("handoff.lineage")
local policy = require("policy")
local redact = require("redact")
local render = require("session.render")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local user_messages = require("handoff.user_messages")

---@class Block one message
---@field text string as the summary call sees it
---@field tokens integer
---@field is_handoff boolean

---@class Material
---@field blocks Block[]
---@field user_messages RankedMessages
---@field language string
---@field unanswered? string the assistant's last message, if nobody has spoken since
---@field in_a_row integer automatic handoffs that led here with no human message since
---@field read_files string
---@field modified_files string

local material = {}

---@param entries ConversationEntry[]
---@return string read_only
---@return string modified
local function index_files(entries)
  local uses = {}
  for _, entry in ipairs(entries) do
    local calls = entry.message and entry.message.calls or entry.inner_calls
    for _, call in ipairs(calls or {}) do
      for _, path in ipairs(tables.filter_map(call.paths, filepath.with_slashes)) do
        if uses[path] ~= "write" then
          uses[path] = call.kind
        end
      end
    end
  end
  local lists = { read = {}, write = {} }
  for _, path in ipairs(tables.sorted_keys(uses)) do
    table.insert(lists[uses[path]], text.escape(path))
  end
  return table.concat(lists.read, "\n"), table.concat(lists.write, "\n")
end

---@param project Project
---@param typed string[] what the person wrote in this session
---@param previous string? the language of the handoff that began it
---@return string
function material.choose_language(project, typed, previous)
  if project.settings.handoffLanguage ~= "auto" then
    return project.settings.handoffLanguage
  end
  return policy.decide(project, "language", {
    messages = tables.filter_map(typed, function(said)
      return text.head(said, tuning.handoff(project).language_sample_chars)
    end),
    previous = previous,
  }).language
end

---@param messages Message[]
---@return string?
function material.unanswered(messages)
  for position = #messages, 1, -1 do
    local message = messages[position]
    if message.role ~= "tool" and not text.is_blank(message.text) then
      return message.role == "assistant" and text.trim(message.text) or nil
    end
  end
  return nil
end

---@param project Project
---@param pages UndecodedPage[]
---@param by_request boolean
---@return Material
function material.read(project, pages, by_request)
  local entries = conversation.decode(pages)
  ---@param said string
  ---@return string
  local function clean(said)
    return redact.or_fail(project, said, by_request)
  end
  local messages = tables.filter_map(entries, function(entry)
    return entry.message
  end)
  local blocks, said, typed, previous_language, in_a_row = {}, {}, {}, nil, 0
  for position, message in ipairs(messages) do
    -- An earlier handoff goes uncut: its recent messages have never been summarised.
    local rendered = render.block(project, message, by_request)
      or render.HANDOFF_HEADING .. "\n" .. clean(message.text)
    blocks[position] = {
      text = rendered,
      tokens = text.tokens(rendered .. render.SEPARATOR),
      is_handoff = message.role == "handoff",
    }
    if message.role == "handoff" then
      local inherited = lineage.of(message)
      previous_language = type(inherited.language) == "string" and inherited.language
        or message.language
      in_a_row = math.tointeger(inherited.inARow) or 0
      for _, earlier in ipairs(lineage.user_messages(message)) do
        table.insert(said, { text = clean(earlier), block = position })
      end
    elseif message.role == "user" then
      in_a_row = 0
      table.insert(typed, clean(message.text))
      table.insert(said, { text = typed[#typed], block = position })
    end
  end
  local last_words, read_only, modified = material.unanswered(messages), index_files(entries)
  return {
    blocks = blocks,
    user_messages = user_messages.rank(project, said),
    language = material.choose_language(project, typed, previous_language),
    unanswered = last_words and clean(last_words),
    in_a_row = in_a_row,
    read_files = clean(read_only),
    modified_files = clean(modified),
  }
end

return material
