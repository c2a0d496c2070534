-- What Codex's hooks say of a tool call and its result.
local filepath = require("base.filepath")
local json = require("base.json")
local patches = require("hosts.codex.patches")
local string_or_nil = require("hosts.message").string_or_nil
local system = require("base.system")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")
local tools = require("hosts.codex.tools")

---@class CodexCalls: HookCalls
local calls = {}

local OUTPUTS = tables.set({ "custom_tool_call_output", "function_call_output" })
local CUT = "Warning: truncated output"
local MAX_OUTPUT_BYTES = 40000 -- a longer one may be logged whole, and cut in the request

---@param call HookCall
---@return ToolUse?
function calls.use(call)
  local given = tools.call(call.input.tool_name, call.input.tool_input)
  local said = tools.text_of(given.arguments)
  if not said or call.input.tool_target_is_remote == true then
    return nil
  elseif given.kind == "shell" then
    local dialect = system.name == "windows" and "powershell" or "bash"
    return { kind = "shell", command = said, dialect = dialect, cwd = call.cwd }
  elseif given.kind == "write" and not said:find("\0", 1, true) then
    return { kind = "write", patch = said, cwd = call.cwd }
  end
  return nil
end

---@param use ToolUse
---@param before table<string, string>
---@return TouchedFile[]
local function files_patched(use, before)
  local function resolve(path)
    return filepath.normalise(filepath.resolve(assert(use.cwd), path))
  end
  local files, by_path = {}, {}
  local function leave(path, outcome)
    if not by_path[path] then
      by_path[path] = { path = path, wrote = true }
      table.insert(files, by_path[path])
    end
    by_path[path].content, by_path[path].absent = outcome.content, outcome.absent
  end
  for _, section in ipairs(patches.sections(assert(use.patch))) do
    local path = resolve(section.path)
    local content = patches.result(section, (by_path[path] or { content = before[path] }).content)
    if section.heading == "Delete" or section.moved_to then
      leave(path, { absent = true })
    end
    if section.heading ~= "Delete" then
      leave(resolve(section.moved_to or section.path), { content = content })
    end
  end
  return files
end

---@param call HookCall
---@param use ToolUse
---@param before table<string, string>
---@return ToolResult
function calls.result(call, use, before)
  local response = call.input.tool_response
  local output = type(response) == "string" and response or ""
  if use.kind == "shell" then
    return { files = {}, output = not text.starts_with(output, CUT) and output or nil }
  end
  local has_failed = output:find("^Exit code: [^0]")
  return { files = has_failed and {} or files_patched(use, before) }
end

---Codex takes a patch out of a shell command, and applies it without running that.
---@param use ToolUse
---@param earlier ToolUse
---@return boolean
function calls.stands_for(use, earlier)
  local patch, command = use.patch, earlier.command
  return patch ~= nil and command ~= nil and command:find(text.trim(patch), 1, true) ~= nil
end

---@param logged any a call's output: a text, or a list of parts
---@return string[]
local function texts_of(logged)
  if type(logged) == "string" then
    return { logged }
  end
  return tables.filter_map(table_or_empty(logged), function(part)
    return string_or_nil(table_or_empty(part).text)
  end)
end

---A script prints what it likes of its calls' results: often all of one, as JSON.
---@param lines string[]
---@param output string
---@return boolean
function calls.printed(lines, output)
  for _, line in ipairs(lines) do
    local record = line:find('_call_output"', 1, true) and json.decode(line)
    local payload = table_or_empty(table_or_empty(record).payload)
    local parts = OUTPUTS[payload.type] and texts_of(payload.output) or {}
    if #table.concat(parts) > MAX_OUTPUT_BYTES then
      parts = {}
    end
    for _, said in ipairs(parts) do
      local is_in_json = table_or_empty(json.decode(said)).output == output
      if is_in_json or said:find(text.trim(output), 1, true) then
        return true
      end
    end
  end
  return false
end

return calls
