-- What a skills pass is shown, and how long a skill may be.

---@class LearningLimits: Answer
---@field deadline_ms integer for each call (1000 to 1800000)
---@field index_entries integer the newest sessions that are listed (1 to 2000)
---@field list_chars integer of the list of skills, and of that of rejected ones (0 to 200000)
---@field rejections integer the latest rejected candidates that the model is told of (1 to 1000)
---@field command_sessions integer the latest sessions whose commands are in the first prompt (0 to 100)
---@field commands_chars integer of all their commands (0 to 200000)
---@field command_chars integer a longer command is left out (20 to 20000)
---@field log_bytes integer of each session's archive, from its end, that are searched for commands (65536 to 1073741824)
---@field bodies_chars integer of the whole skills that the first prompt shows (0 to 200000)
---@field session_commands_chars integer of the commands of a session that is read back, however it is cut (0 to 200000)
---@field sessions integer that the model may ask to read, and as many skills (1 to 20)
---@field session_chars integer of each of those (1000 to 200000)
---@field sessions_share number of a small window's material, the least that they get (0.1 to 0.9)
---@field least_body_chars integer of a skill (1 to 1000)
---@field body_chars integer of a skill, at most (1000 to 100000)
---@field reason_chars integer of the reason for proposing it (20 to 5000)
---@field reply_tokens integer for the reply, on top of one for each char that the body may have (0 to 100000)
---@field similar integer the closest skills that skill_review.lua is told of (1 to 100)
---@field listed_chars integer of the names and descriptions that hooks give an agent, in all (0 to 100000)
---@field hook_share number of one hook's room, for those (0.25 to 1)

return { facts = "NoFacts", answer = "LearningLimits", tuning = true, samples = { {} } }
