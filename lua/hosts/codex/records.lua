-- Decodes the records of a rollout. Codex logs most things twice: as the model saw them, and as an
-- event for its own display. Speech is taken from the events, which tell a person's words from injected
-- text. Tool calls are taken from the model's side, which every history form has.
local injected = require("hosts.codex.injected")
local json = require("base.json")
local kinds = require("hosts.codex.kinds")
local printed_handoff = require("hosts.printed_handoff")
local results = require("hosts.codex.results")
local script = require("hosts.codex.script")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")
local time = require("hosts.time")
local tools = require("hosts.codex.tools")

---@alias CodexDecoder fun(body: table): role: string?, said: string?, calls: ToolCall[]?, more: table? further fields of the message

local records = {}

---@param content any a string, or a list of parts; images have no text
---@param clean? fun(said: string): string
---@return string[]
local function texts_of(content, clean)
  local parts = type(content) == "string" and { { text = content } } or table_or_empty(content)
  return tables.filter_map(parts, function(part)
    local said = table_or_empty(part).text
    if type(said) ~= "string" then
      return nil
    end
    said = clean and clean(said) or said
    return said ~= "" and said or nil
  end)
end

---@param content any
---@param clean? fun(said: string): string
---@return string
local function text_of(content, clean)
  return table.concat(texts_of(content, clean), "\n")
end

---@param name any
---@param arguments any
local function calling(name, arguments)
  if type(name) ~= "string" then
    return nil
  end
  local call = tools.call(name, arguments)
  local words = table_or_empty(call.arguments.command)
  if words[1] == "apply_patch" then -- how patches were sent before they had a tool
    call = tools.call("apply_patch", words[2])
  end
  return "assistant", "", { call }
end

---@type CodexDecoder
local function output(body)
  if body.name == "goal_objective" and not body.call_id then
    return nil -- Codex reminds the model of the goal, which has its own record
  end
  local texts = texts_of(table_or_empty(body.output).content or body.output)
  return "tool", table.concat(texts, "\n"), nil, { results = results.of(body.call_id, texts) }
end

---A script may compute its commands and print none of their results. A direct call has both already.
---@param id any
---@param body table
local function run_by_script(id, body)
  if not tostring(id):find("^exec%-") then
    return nil
  end
  local call = tools.call("exec_command", { command = body.command })
  local result =
    results.of_command(math.tointeger(body.exit_code), nil, text_of(body.aggregated_output))
  local said = result.output
  call.id, result.call_id, result.output = id, id, nil
  return "tool", said, { call }, { results = { result }, is_inner = true }
end

---@type CodexDecoder
local function goal_updated(body)
  local logged = table_or_empty(body.goal)
  if type(logged.objective) ~= "string" or type(logged.status) ~= "string" then
    return nil
  end
  return "tool", "", nil, { goal = { objective = logged.objective, status = logged.status } }
end

---A patch that the model sent directly is in its call already.
---@param id any
---@param changes any by path
local function patched_by_script(id, changes)
  if not tostring(id):find("^exec%-") then
    return nil
  end
  local call = { name = "apply_patch", kind = "write", arguments = {}, paths = {} }
  for path, change in pairs(table_or_empty(changes)) do
    change = table_or_empty(change)
    if type(path) == "string" then
      call.arguments[path] = change.unified_diff or change.content
      table.insert(call.paths, path)
      table.insert(call.paths, string_or_nil(change.move_path))
    end
  end
  table.sort(call.paths)
  return "assistant", "", { call }
end

---@type table<string, CodexDecoder>
local RESPONSES = {
  function_call = function(body)
    local given = body.arguments
    return calling(body.name, type(given) == "string" and json.decode(given) or given)
  end,
  custom_tool_call = function(body)
    if body.name == "exec" and type(body.input) == "string" then
      return "assistant", "", script.calls(body.input)
    end
    return calling(body.name, body.input)
  end,
  local_shell_call = function(body)
    return calling("shell", body.action)
  end,
  web_search_call = function(body)
    return calling("web_search", body.action)
  end,
  function_call_output = output,
  custom_tool_call_output = output,
  -- From another agent: a task, or its result.
  agent_message = function(body)
    return "tool", text_of(body.content)
  end,
}

---@type table<string, CodexDecoder>
local EVENTS = {
  user_message = function(body)
    local is_plain = body.kind == nil or body.kind == "plain"
    return is_plain and "user" or nil, text_of(body.message, injected.typed_part)
  end,
  agent_message = function(body)
    return "assistant", text_of(body.message)
  end,
  patch_apply_end = function(body)
    return patched_by_script(body.success and body.call_id, body.changes)
  end,
  exec_command_end = function(body)
    return run_by_script(body.call_id, body)
  end,
  thread_goal_updated = goal_updated,
  CommandExecution = function(body)
    return run_by_script(body.id, body)
  end,
  UserMessage = function(body)
    return "user", text_of(body.content, injected.typed_part)
  end,
  AgentMessage = function(body)
    return "assistant", text_of(body.content)
  end,
  Plan = function(body)
    return "assistant", text_of(body.text)
  end,
  FileChange = function(body)
    return patched_by_script(body.status == "completed" and body.id, body.changes)
  end,
}

---The oldest rollouts have no events.
---@type table<string, CodexDecoder>
local BARE = tables.merge(RESPONSES, {
  message = function(body)
    if body.role == "user" then
      return "user", text_of(body.content, injected.typed_part)
    end
    return body.role == "assistant" and "assistant" or nil, text_of(body.content)
  end,
})

---@param record table
---@return table body the innermost, whose `type` is one of `kinds`
---@return table<string, CodexDecoder> decoders
local function unwrap(record)
  local payload = table_or_empty(record.payload)
  if record.type == "response_item" then
    return payload, RESPONSES
  elseif record.type == "event_msg" then
    return payload.type == "item_completed" and table_or_empty(payload.item) or payload, EVENTS
  end
  return record, BARE
end

---@param record table
---@param header? SessionHeader
---@return Message?
function records.message(record, header)
  local body, decoders = unwrap(record)
  if record[kinds.MARK] == "injected" or not decoders[body.type] then
    return nil
  end
  local role, said, calls, more = decoders[body.type](body)
  if not (role and said) or (text.is_blank(said) and not (more or calls and calls[1])) then
    return nil
  elseif role == "user" and header and header.subagent then
    role = "tool" -- its parent's task
  elseif role == "user" and printed_handoff.is_one(said) then
    role = "handoff"
  end
  for _, call in ipairs(calls or {}) do
    call.id = call.id or string_or_nil(body.call_id or body.id)
  end
  return tables.merge(more or {}, {
    role = role,
    text = text.valid(said),
    calls = calls or {},
    time = time.read(record.timestamp),
    is_inherited = record[kinds.MARK] == "inherited" or nil,
  })
end

---Every form has `token_count`, and one that is repeated has the same running total. Cached
---tokens are part of the input.
---@param record table
---@return RequestSize
function records.usage(record)
  local body = unwrap(record)
  local info = body.type == "token_count" and table_or_empty(body.info) or body
  return {
    tokens = math.tointeger(table_or_empty(info.last_token_usage).input_tokens) or 0,
    request = table_or_empty(info.total_token_usage).total_tokens,
    window = math.tointeger(info.model_context_window),
  }
end

return records
