-- How a call ended, and how a goal stands, as Claude Code logs them.
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")

local results = {}

local NO_OUTPUT = "^%(%a+ completed with no output%)$"
local HEAD_BYTES = 400 -- within which a background command's output says how it ended

---@param details table
---@return table<string, string[]>?
local function replies_in(details)
  if type(details.answers) ~= "table" then
    return nil
  end
  local replies = {}
  for question, answer in pairs(details.answers) do
    local notes = table_or_empty(table_or_empty(details.annotations)[question]).notes
    local given = type(answer) == "table" and answer or { answer }
    replies[tostring(question)] = tables.filter_map(tables.joined(given, { notes }), string_or_nil)
  end
  return replies
end

---@param block table a `tool_result`
---@param said string its text
---@param details table what its record says beside it
---@return CallResult
function results.of(block, said, details)
  local result = {
    call_id = string_or_nil(block.tool_use_id),
    outcome = "ok",
    replies = replies_in(details),
    job = string_or_nil(details.backgroundTaskId),
  }
  local code, after = said:match("^Exit code (%-?%d+)\n?()")
  if block.is_error == true and code then
    result.exit_code, result.output = math.tointeger(tonumber(code)), said:sub(after)
  elseif said:find("^<retrieval_status>") or said:find("^<status>") then
    code = said:sub(1, HEAD_BYTES):match("<exit_code>(%-?%d+)</exit_code>")
    result.exit_code = math.tointeger(tonumber(code or ""))
  elseif result.job or said:find(NO_OUTPUT) then
    result.output = ""
  end
  if block.is_error == true or details.interrupted == true or (result.exit_code or 0) ~= 0 then
    result.outcome = "failed"
  elseif result.job then
    result.outcome = "running"
  end
  return result
end

---@param said string the host's, in the user's role
---@return CallResult? result if it tells that a background command or subagent has ended
function results.notified(said)
  if not text.starts_with(said, "<task-notification>") then
    return nil
  end
  local id = said:match("<tool%-use%-id>([^<]+)</tool%-use%-id>")
  local summary = said:match("<summary>Background command ([^\n]*)")
  local report = said:match("<result>(.*)$")
  if not (id and (summary or report)) then
    return nil
  end
  return {
    call_id = id,
    outcome = said:match("<status>(%a+)</status>") == "completed" and "ok" or "failed",
    exit_code = math.tointeger(
      tonumber((summary or ""):match("exit code (%-?%d+)%)?</summary>") or "")
    ),
    output = report and report:match("^(.*)</result>") or "",
  }
end

---@param attachment table
---@return Goal?
function results.goal(attachment)
  if attachment.type ~= "goal_status" or type(attachment.condition) ~= "string" then
    return nil
  end
  local status = "active"
  if attachment.met == true and attachment.sentinel == true then
    return { objective = "", status = "cleared" }
  elseif attachment.met == true then
    status = "complete"
  elseif attachment.failed == true then
    status = "blocked"
  end
  local reason = string_or_nil(attachment.reason)
  return { objective = attachment.condition, status = status, reason = reason }
end

return results
