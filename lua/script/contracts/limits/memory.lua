-- How much a memory pass takes on.

---@class MemoryLimits: Answer
---@field calls integer model calls in a pass; what they do not reach stays pending (1 to 50)
---@field deadline_ms integer for each call (1000 to 1800000)
---@field conversation_chars integer of conversation in a call, which always has at least one message (1 to 1000000)
---@field memory_chars integer of entries in a call (1000 to 1000000)
---@field reply_tokens integer for the reply's operations, on top of those for the working context (256 to 100000)
---@field whole_context_share number of a small window's material, the most at which the working context is shown whole, and so can be rewritten (0.1 to 0.6)
---@field cut_context_share number what a longer one is cut to (0 to 0.5)
---@field held_replies integer automatic passes stop while this many wait for review (1 to 100)
---@field failures_before_giving_way integer failed calls in a row, after which other sessions go first (1 to 100)
---@field long_backlog_bytes integer pending in one session, above which its newest talk is taken before its oldest (10000 to 10000000)
---@field first_request_ms integer that a session's first request in DSH waits for a pass over other sessions' talk (0 to 15000)
---@field statement_chars integer of the person's rule-like sentences, in a briefing or in a call over older talk (0 to 4000)
---@field forgotten_share number such a sentence is not given if it shares this much of its words with a forgotten entry, or that entry with it (0.1 to 1)
---@field task_requests integer of the person's earlier messages, the first and the last, for the call that writes the working context (2 to 20)
---@field task_request_chars integer of each, and of the goal and each to-do (100 to 4000)
---@field task_todos integer open to-dos, for the same call (0 to 50)
---@field task_share number of a small window's material, for all of that; and as much for the person's later words (0 to 0.3)
---@field same_sitting_ms integer a call cannot change an entry that a person or an agent stored longer than this after its conversation (0 to 604800000)
---@field forgotten_tokens integer of forgotten entries in a call, those closest to its conversation first (0 to 10000)
---@field quote_chars integer of the quotation that `memory why` gives (50 to 2000)
---@field least_quote_chars integer a model's citation that is shorter shows nothing, and is not used (1 to 100)
---@field quote_likeness number of an entry's words, that a passage must have to stand in for a citation that is missing or wrong (0.1 to 1)
---@field hook_entry_bytes integer of the longest entry that hooks give; the agent is told where to read a longer one (100 to 7000)
---@field hook_context_share number of a hook's room, which the working context is sure of (0 to 1)

return { facts = "NoFacts", answer = "MemoryLimits", tuning = true, samples = { {} } }
