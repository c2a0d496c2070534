-- How a hook that has no engine behind it warns the person, in the hosts' JSON.
local jsonl = require("core.jsonl")

---@class WarningOccasion
---@field session? string
---@field is_shown boolean the host would show a warning to the person
---@field is_start boolean of the session

local hook_warnings = {}

---@param input string
---@param key string
---@return string?
local function member(input, key)
  return jsonl.pick(input, key)
end

---The input is not decoded: it may be large, or cut short.
---@param host string?
---@param input string
---@return WarningOccasion
function hook_warnings.occasion(_, input)
  local event = member(input, "hook_event_name")
  return {
    session = member(input, "session_id"),
    is_shown = true,
    is_start = event == '"SessionStart"',
  }
end

---@param output table
---@param warning string
---@return table output
function hook_warnings.add(output, warning)
  local earlier = output.systemMessage
  output.systemMessage = earlier and earlier .. "\n" .. warning or warning
  return output
end

return hook_warnings
