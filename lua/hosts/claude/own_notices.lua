-- Claude Code shows the new lines of a file that the model has edited, written or printed with cat.
-- It does so once, with a prompt or after a step's calls, and only then logs it.
local json = require("base.json")
local table_or_empty = require("hosts.message").table_or_empty
local text = require("base.text")

---@class ClaudeNotices: OwnNotices
local own_notices = {}

---@param use ToolUse a command
---@return table<string, Tracking>
local function printed_by_cat(use)
  local paths, command = {}, assert(use.command)
  if use.dialect ~= "bash" or command:find("[|<>]") then
    return paths
  end
  for part in command:gmatch("[^;&\n]+") do
    if part:find("^%s*cat%s") then
      local effects = require("shell").read(part, { dialect = "bash", cwd = use.cwd }).effects
      if #effects == 1 then
        paths[effects[1].path] = "if_new"
      end
    end
  end
  return paths
end

---@param use ToolUse
---@param result ToolResult
---@return table<string, Tracking>
function own_notices.effect_of(use, result)
  if use.kind == "shell" then
    return result.shown and printed_by_cat(use) or {}
  end
  local paths = {}
  for _, file in ipairs(result.files) do
    if not (file.absent or file.repeated) then
      paths[file.path] = file.wrote and "starts" or "ends"
    end
  end
  return paths
end

---@param snippet string
---@return string[] lines without their numbers; none if it was cut short
local function lines_of(snippet)
  local lines = {}
  for _, line in ipairs(text.lines(text.clean(snippet))) do
    if line:find("^%.%.%. %[%d+ lines truncated%]") then
      return {}
    end
    lines[#lines + 1] = line:match("^%s*%d+\t(.*)")
  end
  return lines
end

---@param lines string[]
---@return { path: string, lines: string[] }[]
function own_notices.logged(lines)
  local found = {}
  for _, line in ipairs(lines) do
    local record = line:find('"edited_text_file"', 1, true) and json.decode(line)
    local shown = table_or_empty(table_or_empty(record).attachment)
    local is_whole = type(shown.filename) == "string" and type(shown.snippet) == "string"
    if shown.type == "edited_text_file" and is_whole then
      table.insert(found, { path = shown.filename, lines = lines_of(shown.snippet) })
    end
  end
  return found
end

return own_notices
