-- Decodes the records of Claude Code's logs.
local printed_handoff = require("hosts.printed_handoff")
local prompt = require("hosts.claude.prompt")
local results = require("hosts.claude.results")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty
local text = require("base.text")
local time = require("hosts.time")
local tools = require("hosts.claude.tools")
local usage = require("hosts.usage")

local records = {}

---@class ClaudeContent
---@field texts string[]
---@field calls ToolCall[]
---@field results? table[] its blocks that are tool results, if it has any
---@field outputs? string[] their texts

---Thinking, images and documents are passed over.
---@param logged any a string, or a list of blocks
---@return ClaudeContent
local function content_of(logged)
  local content = { texts = { string_or_nil(logged) }, calls = {} }
  for _, item in ipairs(table_or_empty(logged)) do
    local block = table_or_empty(item)
    if block.type == "text" and type(block.text) == "string" then
      table.insert(content.texts, block.text)
    elseif block.type == "tool_use" and type(block.name) == "string" then
      local call = tools.call(block.name, block.input)
      call.id = string_or_nil(block.id)
      table.insert(content.calls, call)
    elseif block.type == "tool_result" then
      content.results, content.outputs = content.results or {}, content.outputs or {}
      table.insert(content.results, block)
      table.insert(content.outputs, table.concat(content_of(block.content).texts, "\n"))
    end
  end
  return content
end

---@param record table
---@return string text of its message, whoever wrote it
function records.text(record)
  return text.valid(table.concat(content_of(table_or_empty(record.message).content).texts, "\n"))
end

---@param record table
---@param content ClaudeContent with results
---@param said string the message's text
---@return CallResult[]
local function results_in(record, content, said)
  local found = {}
  for index, block in ipairs(content.results or {}) do
    local output = content.outputs[index]
    local details = #content.results == 1 and table_or_empty(record.toolUseResult) or {}
    local result = results.of(block, output, details)
    if record.permissionDecision and not prompt.is_decided_by_person(record) then
      result.replies = nil -- a hook, or the model itself, gave them
    end
    if record.feedbackTyped and result.outcome == "failed" then
      result.output = "" -- it quotes the person's remark
    elseif not result.output and output ~= said then
      result.output = output
    end
    table.insert(found, result)
  end
  return found
end

---@param record table
---@param marks table what says who spoke
---@param logged any its content
---@return "user"|"tool" role
---@return string said
---@return CallResult[]?
local function in_users_role(record, marks, logged)
  local content, speaker = content_of(logged), prompt.speaker(marks)
  if content.results then
    local remark = prompt.remark(record, content.texts)
    if not text.is_blank(remark) then
      return "user", remark, results_in(record, content, remark)
    end
    local said = table.concat(content.outputs, "\n")
    return "tool", said, results_in(record, content, said)
  end
  local ended = speaker ~= "person" and results.notified(content.texts[1] or "")
  if ended then
    return "tool", "", { ended }
  end
  local output = not speaker and prompt.shell_output(content.texts[1] or "")
  if output then
    return "tool", output
  end
  -- A subagent is spoken to by its parent, unless a person has stepped in.
  local from_parent = record.isSidechain and table_or_empty(marks.origin).kind ~= "human"
  if speaker == "host" or from_parent then
    return "user", ""
  end
  return "user", prompt.words(content.texts, marks)
end

---Claude Code words its errors, and its answers to what needs none, as the assistant.
---@param record table
---@return boolean
local function is_from_model(record)
  return record.type == "assistant"
    and not record.isApiErrorMessage
    and table_or_empty(record.message).model ~= "<synthetic>"
end

---Older versions log a subagent among its parent's records.
---@param record table
---@param header SessionHeader?
---@return boolean
local function is_inline_subagent(record, header)
  return record.isSidechain == true and not (header and header.subagent)
end

---Each way of forking leaves another sign on what it copies.
---@param record table
---@param logged_at integer?
---@param header SessionHeader
---@return boolean
local function is_inherited(record, logged_at, header)
  if not header.parent or header.subagent then
    return false
  end
  return record.forkedFrom ~= nil
    or record.sessionId == header.parent
    or record.requestSessionId == header.parent
    or (logged_at ~= nil and logged_at < header.started)
end

---A reply has a record for each of its blocks, and so a message for each.
---@param record table
---@param header? SessionHeader
---@return Message?
function records.message(record, header)
  local body, attachment = table_or_empty(record.message), table_or_empty(record.attachment)
  local role, said, calls, found = nil, "", {}, nil
  local goal = record.type == "attachment" and results.goal(attachment) or nil
  if record.type == "user" then
    role, said, found = in_users_role(record, record, body.content)
  elseif record.type == "attachment" and attachment.type == "queued_command" then
    role, said, found = in_users_role(record, attachment, attachment.prompt)
  elseif goal then
    role = "tool"
  elseif is_from_model(record) then
    local content = content_of(body.content)
    role, said, calls = "assistant", table.concat(content.texts, "\n"), content.calls
  end
  if is_inline_subagent(record, header) then
    role, calls, found = "tool", {}, nil
  elseif role == "user" and printed_handoff.is_one(said) then
    role = "handoff"
  end
  if #calls == 0 and text.is_blank(said) and not (goal or found and found[1].call_id) then
    return nil
  end
  local message =
    { role = role, text = text.valid(said), calls = calls, results = found, goal = goal }
  message.time = time.read(record.timestamp)
  message.is_inherited = header and is_inherited(record, message.time, header) or nil
  return message
end

---@param record table
---@return string? title
---@return boolean? is_chosen
function records.title(record)
  if type(record.customTitle) == "string" then
    return record.customTitle, true
  end
  return string_or_nil(record.aiTitle)
end

---@param record table
---@param header? SessionHeader
---@return RequestSize
function records.usage(record, header)
  if not is_from_model(record) or is_inline_subagent(record, header) then
    return { tokens = 0 }
  end
  local body = table_or_empty(record.message)
  return { tokens = usage.total(body.usage, usage.MESSAGES_INPUTS) or 0, request = body.id }
end

return records
