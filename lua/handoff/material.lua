-- Turns a session's events into what a handoff is made from, all of it redacted. Runs as a job.
local conversation = require("conversation")
local json = require("base.json")
local render = require("conversation.render")
local tables = require("base.tables")
local text = require("base.text")

---@class Block one message
---@field text string as the summary call sees it
---@field tokens integer
---@field is_handoff boolean
---@field said string[] the person's words in it, uncut: its own, or those that a handoff passed down

---@class Material
---@field blocks Block[]
---@field typed string[] what the person wrote in this session
---@field unanswered? string the assistant's last message, if nobody has spoken since
---@field previous_language? string
---@field in_a_row integer automatic handoffs that led here with no human message since
---@field read_files string
---@field modified_files string

local material = {}

local FILE_TOOLS = { read = "read", write = "modified", edit = "modified" }

---@param messages Message[]
---@return string read_only
---@return string modified
local function index_files(messages)
  local uses = {}
  for _, message in ipairs(messages) do
    for _, call in ipairs(message.calls) do
      local arguments = FILE_TOOLS[call.name] and conversation.arguments_of(call) or {}
      local path = arguments.file_path or arguments.path
      if type(path) == "string" and path ~= "" and uses[path] ~= "modified" then
        uses[path] = FILE_TOOLS[call.name]
      end
    end
  end
  local lists = { read = {}, modified = {} }
  for _, path in ipairs(tables.sorted_keys(uses)) do
    table.insert(lists[uses[path]], text.escape(path))
  end
  return table.concat(lists.read, "\n"), table.concat(lists.modified, "\n")
end

---@param handoff Message
---@return string[]
local function passed_down(handoff)
  local listed = (handoff.source or {}).userMessages
  return tables.map(json.is_list(listed) and listed or {}, function(said)
    return type(said) == "string" and said or nil
  end)
end

---@param project Project
---@param lines string[] events, as JSON
---@param by_request boolean
---@return Material
function material.read(project, lines, by_request)
  ---@param said string
  ---@return string
  local function clean(said)
    return render.redacted(project, said, by_request)
  end
  local messages = conversation.messages(tables.map(lines, json.decode))
  local found, last_spoken = { blocks = {}, typed = {}, in_a_row = 0 }, nil
  for position, message in ipairs(messages) do
    local block = { is_handoff = message.role == "handoff", said = {} }
    -- An earlier handoff goes uncut: its recent messages have never been summarised.
    block.text = render.block(project, message, by_request)
      or render.HANDOFF_HEADING .. "\n" .. clean(message.text)
    block.tokens = text.tokens(block.text .. render.SEPARATOR)
    if block.is_handoff then
      block.said = tables.map(passed_down(message), clean)
      found.previous_language = conversation.language_of(message)
      found.in_a_row = math.tointeger((message.source or {}).inARow) or 0
    elseif message.role == "user" then
      block.said = { clean(message.text) }
      found.typed[#found.typed + 1], found.in_a_row = block.said[1], 0
    end
    if message.role ~= "tool" and not text.is_blank(message.text) then
      last_spoken = message
    end
    found.blocks[position] = block
  end
  if last_spoken and last_spoken.role == "assistant" then
    found.unanswered = clean(text.trim(last_spoken.text))
  end
  local read_only, modified = index_files(messages)
  found.read_files, found.modified_files = clean(read_only), clean(modified)
  return found
end

return material
