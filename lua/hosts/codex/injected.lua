-- Text that Codex or a hook sends in the user's role.
local text = require("base.text")

local injected = {}

local INSTRUCTIONS = {
  "^%s*# AGENTS%.md instructions",
  "^%s*<user_instructions>",
  "^%s*<environment_context>",
  "^%s*<skill>%s*<name>",
}

local REPORTS = {
  "^%s*<hook_prompt[ >]",
  "^%s*<user_shell_command>",
  "^%s*<user_action>",
  "^%s*<turn_aborted>",
  "^%s*<subagent_notification>",
  "^%s*<heartbeat>",
  "^Another language model started to solve this problem",
  "^Generate a file named AGENTS%.md that serves as a contributor guide", -- what /init sends
}

-- An editor puts its open files and selection before what was typed.
local PREFACES = { "^%s*# Context from my IDE setup:", "^%s*# Files mentioned by the user:" }
local END_OF_PREFACE = "^.*\n## My request for Codex:%s*()"

---@param said any
---@return boolean
function injected.is_instruction(said)
  return type(said) == "string" and text.matches_any(said, INSTRUCTIONS)
end

---@param said string a prompt as it was logged
---@return string typed the part of it that a person wrote
function injected.typed_part(said)
  if injected.is_instruction(said) or text.matches_any(said, REPORTS) then
    return ""
  elseif text.matches_any(said, PREFACES) then
    return said:sub(said:match(END_OF_PREFACE) or 1)
  end
  return said
end

return injected
