-- What an agent or a person is told when a search is refused.

---@return SearchRefusals
return function()
  return {
    blank = "Give some words to search for.",
    too_long = "A query may have at most {limit} characters; keep its rarest words.",
    repetitive = "A query may repeat {term} at most {limit} times; keep its rarest words.",
    blocked = "Search is off until secrets can be redacted: {why}",
    reason = "the shipped wording",
  }
end
