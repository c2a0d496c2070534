-- What a handoff's summary call is shown, and how much its first message carries.

---@return HandoffLimits
return function()
  return {
    deadline_ms = wk.minutes(3),
    file_list_chars = 20000,
    conversation_share = 0.85, -- of a small window: the new session gets the memory anyway
    language_sample_chars = 4000,
    first_message_share = 1 / 2, -- of what is free, so that the new session has room for a step
    task_share = 1 / 2, -- of handoffUserChars, for what is carried of a message that is too long
    end_share = 1 / 6, -- of that, for each of its ends
    list_chars = 10000,
    goal_share = 1 / 3, -- of the room for those lists
    printed_chars = 30000, -- a command line on Windows holds 32,767
    call_chars = 500,
    gist_share = 0.6, -- the rest is for the newest messages, or after a compaction for the memory
    list_share = 1 / 4,
    least_hook_chars = 1500,
    reason = "the shipped limits",
  }
end
