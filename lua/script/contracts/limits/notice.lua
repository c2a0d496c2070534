-- How long a notice may be.

---@class NoticeLimits: Answer
---@field chars integer of its text; diffs are given up first, and then paths are counted (2000 to 100000)
---@field folders integer the fullest folders that notice.lua is given for the counted paths (1 to 200)
---@field folder_chars integer of each one's name (20 to 1000)
---@field context_lines integer unchanged ones before each change in a diff (0 to 20)
---@field opening_share number of a hook's room, at a subagent's start and after a compaction (0.1 to 1)

return { facts = "NoFacts", answer = "NoticeLimits", tuning = true, samples = { {} } }
