-- Claude Code's tool calls, as its log has them.
local calls = {}

---@type table<string, ToolKind>
local KINDS = {
  Read = "read",
  NotebookRead = "read",
  Write = "write",
  Edit = "write",
  MultiEdit = "write",
  NotebookEdit = "write",
  Bash = "shell",
  PowerShell = "shell",
  TodoWrite = "todo",
  TaskCreate = "todo",
  TaskUpdate = "todo",
  AskUserQuestion = "question",
}

---@param name string
---@param arguments table
---@return ToolCall
function calls.call(name, arguments)
  local call = { name = name, kind = KINDS[name] or "other", arguments = arguments, paths = {} }
  local path = arguments.file_path or arguments.notebook_path
  if (call.kind == "read" or call.kind == "write") and type(path) == "string" then
    call.paths = { path }
  elseif call.kind == "shell" and type(arguments.command) == "string" then
    call.command = arguments.command
  end
  return call
end

return calls
