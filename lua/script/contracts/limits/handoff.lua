-- What a handoff's summary call is shown, and how much its first message carries.

---@class HandoffLimits: Answer
---@field deadline_ms integer for the summary call (1000 to 1800000)
---@field file_list_chars integer of the list of read files, and of that of modified ones (0 to 200000)
---@field conversation_share number of a small window's material, the least that the conversation gets (0.1 to 1)
---@field language_sample_chars integer of each message that language.lua is given (100 to 100000)
---@field first_message_share number of what a new session has free, for its first message where handoff.lua gives no size or a person's handoff needs more (0.1 to 0.9)
---@field task_share number of `handoffUserChars`, for what is carried of a long message of the user's if the whole does not fit (0 to 1)
---@field end_share number of that, for each of the message's two ends (0 to 0.5)
---@field list_chars integer of the goal, the to-dos, the commands and the changed files together, beside a summary (0 to 200000)
---@field goal_share number of the room for those lists, for the goal's text (0.05 to 1)
---@field printed_chars integer of what `watchkeep handoff ID` prints (10000 to 1000000)
---@field call_chars integer of each command that worked (1 to 10000)
---@field gist_share number of `printed_chars`, or of a hook's room after a compaction, for the user's messages and those lists (0 to 1)
---@field list_share number of that share: the lists together are sure of twice this. Beside a summary they take at most twice this of the first message (0 to 0.5)
---@field least_hook_chars integer of room that a hook must have left, or what is carried over a compaction waits for the next (0 to 3000)

return { facts = "NoFacts", answer = "HandoffLimits", tuning = true, samples = { {} } }
