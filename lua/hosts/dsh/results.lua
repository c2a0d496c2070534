-- How a call ended. DSH tells that in the text for the model: a command that failed is no error.
local json = require("base.json")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")

local results = {}

local LAST_LINE_BYTES = 100
local EXIT_LINES = {
  "\n%[exit code: (%-?%d+)%]$",
  "\n%[status: completed, exit code: (%-?%d+)%]$",
  "\n%[shell exited: code (%-?%d+)%]$",
}
local STOPPED_LINES = {
  "\n%[timed out after %d+ms%]$",
  "\n%[[%a ]*killed by signal: %w+%]$",
  "\n%[status: killed[^\n]*%]$",
  "\n%[status: failed[^\n]*%]$",
}

---@param said string
---@return table<string, string[]>?
local function replies_in(said)
  if not said:find('^{%s*"answers"') then
    return nil
  end
  local replies = {}
  for _, logged in ipairs(table_or_empty(table_or_empty(json.decode(said)).answers)) do
    local answer = table_or_empty(logged)
    local given = tables.filter_map(table_or_empty(answer.selected), string_or_nil)
    replies[tostring(answer.id)] = tables.extend(given, { string_or_nil(answer.custom) })
  end
  return replies
end

---@param id any
---@param is_error any
---@param said string
---@return CallResult
function results.of(id, is_error, said)
  local result = { call_id = string_or_nil(id), outcome = "ok", replies = replies_in(said) }
  local ending = "\n" .. said:sub(-LAST_LINE_BYTES)
  for _, pattern in ipairs(text.ends_with(said, "]") and EXIT_LINES or {}) do
    local from, _, code = ending:find(pattern)
    if from then
      result.exit_code = math.tointeger(tonumber(code))
      result.output = said:sub(1, math.max(0, #said - (#ending - from + 1)))
    end
  end
  result.job = said:match("^started background job (%S+)$")
  if
    is_error == true
    or (result.exit_code or 0) ~= 0
    or text.matches_any(ending, STOPPED_LINES)
  then
    result.outcome = "failed"
  elseif result.job then
    result.outcome, result.output = "running", ""
  end
  local _, filler_end = said:find("^%(no [new ]*output%)")
  if filler_end then
    result.output = (result.output or said):sub(filler_end + 1):gsub("^\n%[status: running%]$", "")
  end
  return result
end

return results
