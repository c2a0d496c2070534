-- How much of each message the memory, skills and handoff calls are shown.

---@return ConversationLimits
return function()
  return {
    user_chars = 30000,
    assistant_chars = 8000,
    tool_chars = 1500, -- of a failure; showing.lua gives other results a share of it
    reminder_chars = 120, -- of a call that is named again above its result
    start_share = 0.35, -- when the middle is left out
    instruction_tokens = 4000, -- of AGENTS.md and CLAUDE.md together
    instruction_share = 1 / 6, -- in a small window
    reason = "the shipped limits",
  }
end
