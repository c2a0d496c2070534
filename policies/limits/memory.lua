-- How much a memory pass takes on, and how a hook's room is used.

---@return MemoryLimits
return function()
  return {
    calls = 4, -- what they do not reach stays pending
    deadline_ms = wk.minutes(2),
    conversation_chars = 50000, -- in each call
    memory_chars = 200000,
    reply_tokens = 4096,
    whole_context_share = 1 / 2, -- in a small window; only a whole context is rewritten
    cut_context_share = 1 / 8,
    held_replies = 10, -- then automatic passes wait for a review
    failures_before_giving_way = 3, -- so that one session cannot hold up the others
    long_backlog_bytes = 500000, -- of one session; then its newest talk goes first
    first_request_ms = 5000, -- that DSH waits for a pass over what other sessions left
    statement_chars = 1500,
    statement_share = 1 / 16, -- in a small window
    one_task_ms = wk.days(1), -- its task is over by then
    forgotten_share = 0.6,
    task_requests = 6,
    task_request_chars = 1000,
    task_todos = 20,
    task_share = 1 / 8, -- in a small window
    same_sitting_ms = wk.minutes(120),
    forgotten_tokens = 500,
    quote_chars = 300,
    least_quote_chars = 6,
    quote_likeness = 0.4,
    hook_entry_bytes = 6000, -- a hook carries 10,000, with its wording and perhaps a notice
    hook_context_share = 1 / 4,
    reason = "the shipped limits",
  }
end
