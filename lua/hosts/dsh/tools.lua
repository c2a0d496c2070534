-- What DSH's tools do, as far as their names and arguments tell.
local json = require("base.json")
local message = require("hosts.message")
local tables = require("base.tables")

local tools = {}

local KINDS = {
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
local PATCH_HEADINGS = tables.set({ "Add File", "Update File", "Delete File", "Move to" })

---@param arguments table a file tool's
---@return string[]
local function paths_in(arguments)
  local paths = {}
  local named = arguments.file_path or arguments.path
  if type(arguments.input) == "string" then
    for heading, path in arguments.input:gmatch("\n%*%*%* (%a+ %a+): ([^\r\n]+)") do
      if PATCH_HEADINGS[heading] then
        table.insert(paths, path)
      end
    end
  elseif type(named) == "string" and named ~= "" then
    table.insert(paths, named)
  end
  return paths
end

---@param name string
---@param logged any its arguments: JSON text, or already decoded
---@return ToolCall
function tools.call(name, logged)
  if type(logged) == "string" then
    logged = json.decode(logged)
  end
  local arguments = message.table_or_empty(logged)
  local call = { name = name, kind = KINDS[name] or "other", arguments = arguments, paths = {} }
  if call.kind == "write" and arguments.command == "view" then
    call.kind = "read"
  end
  if call.kind == "read" or call.kind == "write" then
    call.paths = paths_in(arguments)
  elseif call.kind == "shell" and type(arguments.command) == "string" then
    call.command = arguments.command
  end
  return call
end

return tools
