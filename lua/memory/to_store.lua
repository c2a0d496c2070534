-- What the backlog keeps of a message.
local clock = require("base.clock")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

-- Kept beyond what a call is shown, so that patterns approved later find a secret across that cut.
local EXTRA_CHARS = 4000

---@param project Project
---@param message Message?
---@return table? stored
return function(project, message)
  if not message or message.role == "handoff" then
    return nil
  end
  local shown = tuning.conversation(project)
  local max_chars = math.max(shown.user_chars, shown.assistant_chars, shown.tool_chars)
    + EXTRA_CHARS
  return {
    role = message.role,
    text = text.head(redact.text(project, text.trim(message.text)), max_chars),
    calls = tables.filter_map(message.calls, function(call)
      return { name = call.name }
    end),
    time = message.time or clock.now(),
  }
end
