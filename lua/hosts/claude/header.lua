-- Claude Code writes no header. Each record of the conversation says where it belongs.
local json = require("base.json")
local jsonl = require("core.jsonl")
local records = require("hosts.claude.records")
local sift = require("hosts.claude.sift")
local string_or_nil = require("hosts.message").string_or_nil
local text = require("base.text")

local header = {}

local MAX_FIELD_BYTES = 65536
local MAX_TASK_CHARS = 8192
local LINES_TO_FIRST_REPLY = 100
local NAMED_BY_SESSION = "^(" .. ("%x"):rep(8) .. ("%-%x%x%x%x"):rep(4) .. ("%x"):rep(8) .. ")%."

---@param line string
---@param ... string keys, outermost first
---@return string?
local function field(line, ...)
  local value = jsonl.pick(line, ...)
  return string_or_nil(value and #value <= MAX_FIELD_BYTES and json.decode(value))
end

---Some records, such as the summaries that older versions begin with, name no session.
---@param line string
---@return boolean
local function is_record(line)
  local kind = field(line, "type")
  local session, leaf, snapshot = jsonl.members(line, "sessionId", "leafUuid", "messageId")
  if session then
    return kind ~= nil and kind ~= "session"
  end
  return (leaf or snapshot) ~= nil and sift.is_known(kind)
end

---A fork's copies of its parent's records bear the fork's id. Only the replies say who asked for them.
---@param rest JsonlReader
---@return string?
local function asker_of_first_reply(rest)
  for _ = 1, LINES_TO_FIRST_REPLY do
    local line = rest:next()
    if not line or field(line, "type") == "assistant" then
      return line and field(line, "requestSessionId")
    end
  end
  return nil
end

---@type HeaderReader
function header.read(first, rest, name)
  if not is_record(first) then
    return nil
  end
  local line, started, session = first, nil, nil ---@type string?, string?, string?
  while line do
    started = started or field(line, "timestamp")
    session = field(line, "sessionId") or session
    if session and jsonl.pick(line, "uuid") and jsonl.validate(line) then
      break
    end
    line = rest:next()
  end
  -- A session that an older version resumed starts with records of the one before it.
  local named = name and name:match(NAMED_BY_SESSION)
  if not line then
    return { id = named or session or name, is_empty = true }
  end
  local found = { id = named or session, started = started, cwd = field(line, "cwd") }
  local agent = not named and jsonl.pick(line, "isSidechain") == "true" and field(line, "agentId")
  if agent then
    found.id, found.parent, found.subagent = "agent-" .. agent, session, true
    found.title = text.head(records.text(json.decode(line) or {}), MAX_TASK_CHARS)
  else
    local parent = field(line, "forkedFrom", "sessionId") or asker_of_first_reply(rest) or session
    found.parent = parent ~= found.id and parent or nil
  end
  return found
end

return header
