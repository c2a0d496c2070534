-- How a call ended. Codex tells that in the text for the model, in a form for each tool and age.
local json = require("base.json")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")

local results = {}

local HEAD_BYTES = 300 -- within which the lines before a command's output end
local HEADS = { "^Chunk ID: ", "^Wall time: ", "^Exit code: " }
local REFUSALS = {
  "^apply_patch verification failed",
  "^unsupported call: ",
  "^Command blocked by ",
  "^[%a_ ]+ rejected by user",
  "^exec_command failed",
  "^failed to parse function arguments",
  "^aborted",
}

---@param exit_code string|integer|nil
---@param session any the number by which a command that still runs is read
---@param output string
---@return CallResult
function results.of_command(exit_code, session, output)
  local result = { exit_code = math.tointeger(tonumber(exit_code or "")), output = output }
  if result.exit_code then
    result.outcome = result.exit_code == 0 and "ok" or "failed"
  elseif session then
    result.outcome, result.job = "running", tostring(session)
  end
  return result
end

---@param said string
---@return CallResult? result if the text is a command's, as lines
local function headed(said)
  local head, after = said:sub(1, HEAD_BYTES):match("^(.-)\nOutput:\n?()")
  if not (head and text.matches_any(head, HEADS)) then
    return nil
  end
  local code = head:match("exited with code (%-?%d+)") or head:match("^Exit code: (%-?%d+)")
  return results.of_command(code, head:match("session ID (%d+)"), said:sub(after))
end

---@param said string
---@return CallResult? result if the text is a command's, as JSON
local function encoded(said)
  if not (said:find('^{%s*"chunk_id"') or said:find('^{%s*"output"')) then
    return nil
  end
  local logged = table_or_empty(json.decode(said))
  if type(logged.output) ~= "string" then
    return nil
  end
  local code = math.tointeger(logged.exit_code or table_or_empty(logged.metadata).exit_code)
  local session = math.tointeger(logged.session_id)
  return (code or session) and results.of_command(code, session, logged.output) or nil
end

---@param said string
---@return table<string, string[]>?
local function replies_in(said)
  if not said:find('^{%s*"answers"') then
    return nil
  end
  local replies = {}
  for id, logged in pairs(table_or_empty(table_or_empty(json.decode(said)).answers)) do
    local given = tables.filter_map(table_or_empty(table_or_empty(logged).answers), string_or_nil)
    replies[tostring(id)] = tables.filter_map(given, function(reply)
      return (reply:gsub("^user_note: ", ""))
    end)
  end
  return replies
end

---@param has_failed boolean
---@param parts string[] what it printed
---@return CallResult[] results those of commands, then the rest as one
local function of_script(has_failed, parts)
  local found, rest = {}, {}
  for _, part in ipairs(parts) do
    local result = encoded(part)
    if result then
      result.is_printed = true
      table.insert(found, result)
    elseif part ~= "{}" and not text.is_blank(part) then -- a patch prints {}
      table.insert(rest, part)
    end
  end
  if rest[1] or not found[1] then
    local output = table.concat(rest, "\n")
    local outcome = has_failed and "failed" or nil
    table.insert(found, { output = output, outcome = outcome, replies = replies_in(output) })
  end
  return found
end

---@param id any
---@param parts string[] the texts of a call's output
---@return CallResult[]
function results.of(id, parts)
  local found
  local ending, after = (parts[1] or ""):match("^Script (%a+)[^\n]*\nWall time[^\n]*\nOutput:\n?()")
  if ending then
    local printed = tables.extend({ parts[1]:sub(after) }, tables.last(parts, #parts - 1))
    found = of_script(ending == "failed", printed)
  else
    local said = table.concat(parts, "\n")
    local outcome = text.matches_any(said, REFUSALS) and "failed" or nil
    found = { headed(said) or encoded(said) or { outcome = outcome, replies = replies_in(said) } }
  end
  for _, result in ipairs(found) do
    result.call_id = string_or_nil(id)
  end
  return found
end

return results
