-- For an error's detail, where code and prose matter less than a credential that a server echoed.

---@type Rule[]
return {
  {
    clues = { "key", "token", "secret", "passw", "authorization", "bearer" },
    pattern = [=[ (?i) (?: (?: api[_-]?key | token | secret | passw(?:or)?d | authorization )
      {QUOTE}? {SPACE}*+ [:=] {SPACE}*+ {QUOTE}?
      | bearer {SPACE}++ (?=\S{10}) ) (?! bearer | \[redacted ) (?<bare> [^\s"'`,;&)\\]{6,}+ ) ]=],
    kind = "format",
  },
}
