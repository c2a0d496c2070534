-- A message's content as DSH and pi log it: a string, or a list of blocks.
local json = require("base.json")
local patch = require("shell.patch")
local questions = require("hosts.questions")
local results = require("hosts.dsh.results")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local todos = require("hosts.todos")

local content = {}

local CALL_BLOCKS = tables.set({ "tool-call", "toolCall" })

---The rest are "other", read_image too: a handoff lists no images as read.
---@type table<string, ToolKind>
local TOOLS = {
  read = "read",
  write = "write",
  edit = "write",
  str_replace_editor = "write",
  apply_patch = "write",
  bash = "shell",
  pwsh = "shell",
  todo_write = "todo",
  ask_user_question = "question",
}

---@param arguments table a file tool's
---@return string[]
local function paths_in(arguments)
  local paths = {}
  local named = arguments.file_path or arguments.path
  if type(arguments.input) == "string" then
    for _, heading in ipairs(patch.headings(arguments.input)) do
      table.insert(paths, heading.path)
    end
  elseif type(named) == "string" and named ~= "" then
    table.insert(paths, named)
  end
  return paths
end

---@param logged { name: string, arguments: any, id: any } the arguments are JSON text, or already decoded
---@return ToolCall
function content.call(logged)
  local arguments = logged.arguments
  if type(arguments) == "string" then
    arguments = json.decode(arguments)
  end
  arguments = table_or_empty(arguments)
  local kind = TOOLS[logged.name] or "other"
  if kind == "write" and arguments.command == "view" then
    kind = "read"
  end
  local call = { name = logged.name, kind = kind, arguments = arguments, paths = {} }
  call.id = string_or_nil(logged.id)
  if kind == "read" or kind == "write" then
    call.paths = paths_in(arguments)
  elseif kind == "shell" and type(arguments.command) == "string" then
    call.command, call.folder = arguments.command, string_or_nil(arguments.workdir)
  elseif kind == "todo" then
    call.todos = todos.stated(arguments.todos, "content")
  elseif kind == "question" then
    call.questions = questions.of(arguments)
  elseif logged.name == "job_output" then
    call.job = string_or_nil(arguments.job_id)
  elseif logged.name == "run_code" then
    call.has_inner = true
  end
  return call
end

---Adds what the content holds to `texts` and `calls`.
---@param logged any
---@param texts string[]
---@param calls ToolCall[]
function content.gather(logged, texts, calls)
  if type(logged) == "string" then
    return table.insert(texts, logged)
  end
  for _, item in ipairs(table_or_empty(logged)) do
    local block = table_or_empty(item)
    if block.type == "text" and type(block.text) == "string" then
      table.insert(texts, block.text)
    elseif block.type == "tool-result" then
      content.gather(block.content, texts, calls)
    elseif CALL_BLOCKS[block.type] and type(block.name) == "string" then
      table.insert(calls, content.call(block))
    end
  end
end

---Newer formats and pi describe a result in its message, and older ones in a block.
---@param body table a message in a tool's role
---@param said string its text
---@return CallResult[]
function content.results(body, said)
  local blocks = tables.filter(table_or_empty(body.content), function(block)
    return table_or_empty(block).type == "tool-result"
  end)
  if not blocks[2] then
    local described = blocks[1] or body
    local id = described.toolCallId or table_or_empty(body.source).callId
    return { results.of(id, described.isError, said) }
  end
  return tables.filter_map(blocks, function(block)
    local texts = {}
    content.gather(block.content, texts, {})
    local output = table.concat(texts, "\n")
    local result = results.of(block.toolCallId, block.isError, output)
    result.output = result.output or output
    return result
  end)
end

return content
