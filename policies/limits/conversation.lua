-- How much of each message the memory, skills and handoff calls are shown.

---@return ConversationLimits
return function()
  return {
    user_chars = 4000,
    assistant_chars = 4000,
    tool_chars = 1500,
    start_share = 0.35, -- when the middle is left out
    reason = "the shipped limits",
  }
end
