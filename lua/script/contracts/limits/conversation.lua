-- How much of each message the memory, skills and handoff calls are shown.

---@class ConversationLimits: Answer
---@field user_chars integer of a message from the user (100 to 100000)
---@field assistant_chars integer of a message from the assistant (100 to 20000)
---@field tool_chars integer of a failed call's output; showing.lua gives other results a share of it (100 to 20000)
---@field reminder_chars integer of a call that is named again above its result (10 to 2000)
---@field start_share number of a conversation whose middle is left out, the share that comes from its start (0 to 1)
---@field instruction_tokens integer of AGENTS.md, CLAUDE.md and the files that they import, together (0 to 50000)
---@field instruction_share number the most of a small window that they take (0 to 0.5)

return { facts = "NoFacts", answer = "ConversationLimits", tuning = true, samples = { {} } }
