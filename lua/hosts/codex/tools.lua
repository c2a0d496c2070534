-- Codex's tools: what a call does, for its logs and its hooks alike.
local patch = require("shell.patch")
local questions = require("hosts.questions")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local todos = require("hosts.todos")

local tools = {}

---The rest are "other". Hooks call every shell tool Bash.
---@type table<string, ToolKind>
local KINDS = {
  Bash = "shell",
  exec_command = "shell",
  shell_command = "shell",
  shell = "shell",
  apply_patch = "write",
  update_plan = "todo",
  request_user_input = "question",
}

---@param arguments table
---@return string? text of a command or a patch
function tools.text_of(arguments)
  local given = arguments.cmd or arguments.command or arguments.input
  if type(given) == "table" then
    given = given[#given] -- as in bash -lc TEXT
  end
  return string_or_nil(given)
end

---@param name string
---@param given any the model's arguments, decoded; a patch may be plain text
---@return ToolCall
function tools.call(name, given)
  local arguments = type(given) == "string" and { input = given } or table_or_empty(given)
  local call = { name = name, kind = KINDS[name] or "other", arguments = arguments, paths = {} }
  if call.kind == "shell" then
    call.command, call.folder = tools.text_of(arguments), string_or_nil(arguments.workdir)
  elseif call.kind == "todo" then
    call.todos = todos.stated(arguments.plan, "step")
  elseif call.kind == "question" then
    call.questions = questions.of(arguments)
  elseif name == "write_stdin" and math.type(arguments.session_id) then
    call.job = tostring(arguments.session_id)
  elseif call.kind == "write" then
    call.paths = tables.filter_map(patch.headings(tools.text_of(arguments) or ""), function(heading)
      return heading.path:match("^.*%S")
    end)
  end
  return call
end

return tools
