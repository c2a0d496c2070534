-- How much a search gives back.

---@return SearchLimits
return function()
  return {
    hits = 10, -- in a session; the command has --limit
    notes_share = 1 / 2, -- memory and skills come first, but leave places for sessions
    snippet_chars = 300,
    lead_chars = 80, -- before the match
    title_chars = 160,
    result_chars = 12000,
    catch_up_ms = 1800, -- what is left of two seconds is for the query
    reason = "the shipped limits",
  }
end
