-- Claude Code's tools: what a call does, for its logs and its hooks alike.
local questions = require("hosts.questions")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty
local todos = require("hosts.todos")

local tools = {}

---@class ClaudeTool
---@field kind ToolKind
---@field file? string the argument that names its file
---@field effect? Effect on that file
---@field dialect? "bash"|"powershell"

---The rest are "other".
---@type table<string, ClaudeTool>
tools.BY_NAME = {
  Read = { kind = "read", file = "file_path" },
  Write = { kind = "write", file = "file_path", effect = "overwrite" },
  Edit = { kind = "write", file = "file_path", effect = "edit" },
  MultiEdit = { kind = "write", file = "file_path", effect = "edit" },
  NotebookEdit = { kind = "write", file = "notebook_path", effect = "edit" },
  Bash = { kind = "shell", dialect = "bash" },
  PowerShell = { kind = "shell", dialect = "powershell" },
  TodoWrite = { kind = "todo" },
  TaskCreate = { kind = "todo" },
  TaskUpdate = { kind = "todo" },
  AskUserQuestion = { kind = "question" },
}

---@param name string
---@param given any the model's arguments
---@return ToolCall
function tools.call(name, given)
  local tool, arguments = tools.BY_NAME[name] or { kind = "other" }, table_or_empty(given)
  local call = { name = name, kind = tool.kind, arguments = arguments, paths = {} }
  local path = tool.file and arguments[tool.file]
  if type(path) == "string" and path ~= "" then
    call.paths = { path }
    call.job = path:match("[/\\]tasks[/\\](%w+)%.output$")
  elseif tool.kind == "shell" and type(arguments.command) == "string" then
    call.command = arguments.command
  elseif name == "TodoWrite" then
    call.todos = todos.stated(arguments.todos, "content")
  elseif tool.kind == "question" then
    call.questions = questions.of(arguments)
  elseif name == "TaskOutput" or name == "BashOutput" then
    call.job = string_or_nil(arguments.task_id or arguments.bash_id)
  end
  return call
end

return tools
