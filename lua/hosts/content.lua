-- A message's content in the shape that DSH and pi share: a string, or a list of blocks.
local json = require("base.json")
local message = require("hosts.message")
local tables = require("base.tables")

local content = {}

local CALL_BLOCKS = tables.set({ "tool-call", "toolCall" })
local PATCH_HEADINGS = tables.set({ "Add File", "Update File", "Delete File", "Move to" })

local table_or_empty = message.table_or_empty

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

---@param logged { name: string, arguments: any } the arguments are JSON text, or already decoded
---@param tools table<string, ToolKind> the host's, by name
---@return ToolCall
function content.call(logged, tools)
  local arguments = logged.arguments
  if type(arguments) == "string" then
    arguments = json.decode(arguments)
  end
  arguments = table_or_empty(arguments)
  local kind = tools[logged.name] or "other"
  if kind == "write" and arguments.command == "view" then
    kind = "read"
  end
  local call = { name = logged.name, kind = kind, arguments = arguments, paths = {} }
  if kind == "read" or kind == "write" then
    call.paths = paths_in(arguments)
  elseif kind == "shell" and type(arguments.command) == "string" then
    call.command = arguments.command
  end
  return call
end

---@param logged any
---@param tools table<string, ToolKind>
---@return string[] texts
---@return ToolCall[] calls
function content.read(logged, tools)
  if type(logged) == "string" then
    return { logged }, {}
  end
  local texts, calls = {}, {}
  for _, item in ipairs(table_or_empty(logged)) do
    local block = table_or_empty(item)
    if block.type == "text" and type(block.text) == "string" then
      table.insert(texts, block.text)
    elseif block.type == "tool-result" then
      local inner_texts, inner_calls = content.read(block.content, tools)
      tables.extend(texts, inner_texts)
      tables.extend(calls, inner_calls)
    elseif CALL_BLOCKS[block.type] and type(block.name) == "string" then
      table.insert(calls, content.call(block, tools))
    end
  end
  return texts, calls
end

return content
