-- Whether a memory pass is due. Asked only while autoConsolidate is on and conversation is pending.

---@class ConsolidateFacts: Facts
---@field turns integer the person's messages in this session since its last pass
---@field elapsed_ms number since the project's last pass, failed or not
---@field trigger? "idle"|"open"|"end" the session is idle (if left out), has just opened, or is ending
---@field idle_ms? number how long the session has been idle
---@field pending? integer messages in the project that no pass has taken in
---@field rules? integer pending sentences of this session that `statements` took for a rule or its correction
---@field failures? integer passes that have failed in a row, with no new conversation between

---@class ConsolidateAnswer: Answer
---@field run boolean start a pass now
---@field wait_ms? number if not, ask again once the session has stayed idle for this much longer

return {
  facts = "ConsolidateFacts",
  answer = "ConsolidateAnswer",
  samples = {
    { turns = 6, elapsed_ms = 300000 },
    { turns = 2, elapsed_ms = 900000, trigger = "idle", idle_ms = 0, pending = 9, failures = 0 },
    { turns = 0, elapsed_ms = 60000, trigger = "open", idle_ms = 0, pending = 4, failures = 1 },
  },
}
