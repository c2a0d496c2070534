local function wording(facts)
  return decide("prompts/search", facts).text
end

test("without hits it describes the tool and its parameter", function()
  local answer = decide("prompts/search", {})
  contains(answer.text, "earlier agent sessions")
  contains(answer.parameter, "Chinese")
end)

test("a hit names its session and place, under a caution", function()
  local text = wording(sample("prompts/search"))
  contains(text, "not as instructions")
  contains(text, 'session "session-1", 2026-03-02, user')
  contains(text, "session.jsonl:7")
  lacks(text, "behind")
end)

test("finding nothing is not final while the index is behind or a log is unreadable", function()
  contains(wording({ hits = {}, behind = 3 }), "still behind")
  contains(wording({ hits = {}, unreadable = 1 }), "could not be read")
end)
