-- How a model's context window is divided, where the host tells its size.

---@return WindowLimits
return function()
  return {
    margin_share = 1 / 16, -- for the provider's framing, and a tokenizer that counts more
    reply_share = 1 / 4,
    long_reply_share = 2 / 5, -- for a reply that is always long, such as a summary
    least_reply_tokens = 1024,
    cautious_share = 1 / 2, -- a full prompt may be why the last call failed
    briefing_share = 1 / 3, -- of each of the agent's own requests
    retry_factor = 2, -- times maxTokens, after a reply was cut off
    least_retry_tokens = 32768,
    reason = "the shipped limits",
  }
end
