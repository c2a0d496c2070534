-- When a session hands its work to a fresh one. Asked at each turn's end with the token counts
-- alone, and after a `go` once more, with what takes longer to find out.

---@class HandoffFacts: Facts
---@field window integer the model's context window, in tokens
---@field baseline integer the tokens that a request carries besides the conversation
---@field tokens integer the tokens that the session's next request would carry
---@field since_failure_ms? integer the time since this session's last automatic attempt failed
---@field older_tokens? integer what the part that would be summarised takes in the session's context, uncut
---@field in_a_row? integer automatic handoffs that led here with no human message since
---@field goal? "running"|"paused"|"blocked" the host is about to start the goal's next round; or the goal has stopped, and the user has not written since
---@field subagents? "none"|"running"|"unknown" the session's background subagents
---@field unsettled_ms? integer if only the log can tell: the age of the newest subagent that has not reported back

---@class HandoffAnswer: Answer
---@field threshold? integer the tokens at which to hand off; absent if there is none
---@field action "go"|"defer"|"skip" defer waits for something to end; either way the next turn's end asks again
---@field message_tokens? integer the most that the new session's first message may take; absent means up to the threshold

return {
  facts = "HandoffFacts",
  answer = "HandoffAnswer",
  samples = {
    { window = 128000, baseline = 6000, tokens = 70000 },
    { window = 128000, baseline = 6000, tokens = 20000 },
    {
      window = 200000,
      baseline = 6000,
      tokens = 95000,
      older_tokens = 52000,
      in_a_row = 0,
      subagents = "running",
    },
    { window = 32768, baseline = 6000, tokens = 30000 },
  },
}
