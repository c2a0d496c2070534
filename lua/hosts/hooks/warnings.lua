-- Warnings for the person in the hosts' hook JSON, also from a hook that has no engine behind it.
local json = require("base.json")
local jsonl = require("core.jsonl")
local tables = require("base.tables")

---@class WarningOccasion
---@field session? string
---@field is_shown boolean
---@field is_start boolean of the session

local hook_warnings = {}

-- At the others a host drops the warning, or, before a compaction, gives it to the model.
local SHOWN_AT = tables.set({
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "Stop",
})

---@param event string
---@param is_subagent boolean its warnings stay in its own transcript
---@return boolean
function hook_warnings.is_shown(event, is_subagent)
  return SHOWN_AT[event] == true and not is_subagent
end

---@param input string
---@param key string
---@return string?
local function text_at(input, key)
  local value = json.decode(jsonl.pick(input, key) or "")
  return type(value) == "string" and value ~= "" and value or nil
end

---@param input string a hook's, which may be large or junk
---@return WarningOccasion
function hook_warnings.occasion(input)
  local event = text_at(input, "hook_event_name")
  return {
    session = text_at(input, "session_id"),
    is_shown = not event or hook_warnings.is_shown(event, text_at(input, "agent_id") ~= nil),
    is_start = event == "SessionStart",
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
