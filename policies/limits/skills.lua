-- What a skills pass is shown, and how long a skill may be.

---@return LearningLimits
return function()
  return {
    deadline_ms = wk.minutes(3),
    index_entries = 50,
    list_chars = 8000, -- of the skills, and of the rejected ones
    rejections = 20, -- that the model is told of
    command_sessions = 10, -- whose commands are in the first prompt
    commands_chars = 6000, -- of all those
    command_chars = 600, -- a longer one is a script
    log_bytes = 32 * 1024 * 1024, -- that are read for them
    bodies_chars = 5000, -- of the skills in the first prompt
    sessions = 3, -- that the model may ask to read, and as many skills
    session_chars = 16000,
    session_commands_chars = 4000,
    sessions_share = 2 / 3, -- of a small window
    least_body_chars = 160,
    body_chars = 20000,
    reason_chars = 500,
    reply_tokens = 1024,
    similar = 10, -- skills that skill_review.lua is told of
    listed_chars = 8000, -- of the descriptions that hooks give an agent
    hook_share = 0.4,
    reason = "the shipped limits",
  }
end
