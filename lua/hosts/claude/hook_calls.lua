-- What Claude Code's hooks say of a tool call and its result.
local filepath = require("base.filepath")
local own_notices = require("hosts.claude.own_notices")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")
local tools = require("hosts.claude.tools")

---@class ClaudeCalls: HookCalls
local calls = { in_turn = true, own_notices = own_notices }

local WHOLE_READS = tables.set({ "image", "notebook", "pdf" })

---@param call HookCall
---@return ToolUse?
function calls.use(call)
  local tool = tools.BY_NAME[call.input.tool_name]
  local given = tools.call(call.input.tool_name, call.input.tool_input)
  local named = given.paths[1]
  if given.command then
    return {
      kind = "shell",
      command = given.command,
      dialect = tool.dialect,
      cwd = call.cwd,
      background = given.arguments.run_in_background == true,
    }
  elseif named and not named:find("\0", 1, true) then
    local path = filepath.normalise(filepath.resolve(call.cwd, filepath.expand_home(named)))
    return { kind = given.kind, files = { { path = path, effect = tool.effect or "read" } } }
  end
  return nil
end

---@param path string
---@param response table
---@return TouchedFile
local function file_read(path, response)
  local file = table_or_empty(response.file)
  if response.type == "file_unchanged" then
    return { path = path, partial = true, repeated = true }
  elseif response.type ~= "text" then
    return { path = path, partial = not WHOLE_READS[response.type] }
  end
  local is_whole = file.numLines == file.totalLines and not file.truncatedByTokenCap
  return {
    path = path,
    partial = not is_whole,
    content = is_whole and string_or_nil(file.content) or nil,
  }
end

---@param content string
---@param old any
---@param new any
---@param everywhere any
---@return string? nil if the edit does not apply
local function replaced(content, old, new, everywhere)
  if
    not (string_or_nil(old) and string_or_nil(new))
    or old == ""
    or not content:find(old, 1, true)
  then
    return nil
  elseif new == "" and not text.ends_with(old, "\n") and content:find(old .. "\n", 1, true) then
    old = old .. "\n" -- the tool leaves no empty line behind
  end
  local parts, from = {}, 1
  repeat
    local first, last = content:find(old, from, true)
    if first then
      tables.extend(parts, { content:sub(from, first - 1), new })
      from = last + 1
    end
  until not first or everywhere ~= true
  return table.concat(parts) .. content:sub(from)
end

---The response has the texts as they were applied, after the user's changes to them.
---@param response table
---@param before string? the file when the call was announced
---@return string? content as the call alone would have left it
local function content_written(response, before)
  local whole = string_or_nil(response.content) or string_or_nil(response.updated_file)
  local content = before or string_or_nil(response.originalFile)
  if whole or not content then
    return whole
  end
  content = text.clean(content)
  local edits = response.edits
    or {
      {
        old_string = response.oldString,
        new_string = response.newString,
        replace_all = response.replaceAll,
      },
    }
  for _, given in ipairs(table_or_empty(edits)) do
    local edit = table_or_empty(given)
    content = content and replaced(content, edit.old_string, edit.new_string, edit.replace_all)
  end
  return content
end

---@param call HookCall
---@param use ToolUse
---@param before table<string, string>
---@return ToolResult
function calls.result(call, use, before)
  local response, failed = table_or_empty(call.input.tool_response), call.event ~= "PostToolUse"
  local result = { files = {}, took_ms = tonumber(call.input.duration_ms) }
  if use.kind == "shell" then
    local is_cut = response.interrupted == true or response.persistedOutputPath ~= nil
    result.background = type(response.backgroundTaskId) == "string"
    result.shown = not (failed or is_cut or result.background or response.isImage == true)
    return result
  end
  local path = assert(use.files)[1].path
  if use.kind == "read" and failed then
    local is_missing =
      text.starts_with(string_or_nil(call.input.error) or "", "File does not exist")
    result.files[1] = is_missing and { path = path, absent = true } or nil
  elseif use.kind == "read" then
    result.files[1] = file_read(path, response)
  elseif not failed and (string_or_nil(response.error) or "") == "" then
    result.files[1] =
      { path = path, wrote = true, content = content_written(response, before[path]) }
  end
  return result
end

---@param call HookCall
---@param id string
---@return string?
function calls.refusal_of(call, id)
  for _, ended in ipairs(table_or_empty(call.input.tool_calls)) do
    if table_or_empty(ended).tool_use_id == id then
      return string_or_nil(ended.tool_response)
    end
  end
  return nil
end

return calls
