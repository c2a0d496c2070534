-- How a model's context window is divided, where the host tells its size.

---@class WindowLimits: Answer
---@field margin_share number left free for the provider's own framing, and a tokenizer that counts more (0 to 0.3)
---@field reply_share number set aside for the reply (0 to 0.6)
---@field long_reply_share number the most that is set aside for a reply that is always long, such as a summary (0 to 0.6)
---@field least_reply_tokens integer set aside for the reply, however small the window (256 to 32768)
---@field cautious_share number of a memory prompt's room, what is filled after a call has failed (0.1 to 1)
---@field briefing_share number of the agent's own window, for memory and context (0.01 to 0.6)
---@field retry_factor integer a reply that was cut off is asked for again with this many times `maxTokens` (1 to 16)
---@field least_retry_tokens integer or with this many tokens if that is more, within `maxOutputTokens` (0 to 1000000)

return { facts = "NoFacts", answer = "WindowLimits", tuning = true, samples = { {} } }
