-- The pi harness, whose logs an earlier plugin archived. They are only ever read. DSH recognises
-- them too, and lends them its keys and its label.
local content = require("hosts.content")
local earlier_handoff = require("hosts.earlier_handoff")
local jsonl = require("core.jsonl")
local message = require("hosts.message")

local ROLES = { user = "user", assistant = "assistant", toolResult = "tool" }

---@type table<string, ToolKind>
local TOOLS = {
  read = "read",
  write = "write",
  edit = "write",
  str_replace_editor = "write",
  apply_patch = "write",
  bash = "shell",
}

---@param record table
---@return Message?
local function decode(record)
  local body = message.table_or_empty(record.message)
  local role = ROLES[body.role]
  if record.type ~= "message" or not role then
    return nil
  end
  local texts, calls = content.read(body.content, TOOLS)
  local decoded = message.new(role, table.concat(texts), calls, record)
  if decoded and role == "user" and earlier_handoff.is_one(decoded.text) then
    decoded.role, decoded.language = "handoff", earlier_handoff.language(decoded.text)
  end
  return decoded
end

---@type Host
return {
  name = "pi",
  recognise = function(line)
    return jsonl.pick(line, "type") == '"session"'
  end,
  read_header = function(field)
    return { id = field("id"), started = field("timestamp"), cwd = field("cwd") }
  end,
  record_types = { message = { "message" }, prompt = { "message" } },
  message = decode,
}
