local NAME = "prompts/skills"

test("the first call shows the material, and offers to read sessions", function()
  local answer = decide(NAME, sample(NAME))
  contains(answer.prompt, "<project-context>\n(none)\n</project-context>")
  contains(answer.prompt, "- session-friday — 2026-03-06 — The labels are too wide again")
  contains(answer.prompt, "<existing-skills>\n- add-plant: Add a plant")
  contains(answer.prompt, "$ make labels WIDTH=32 # after a failure")
  contains(answer.prompt, '<skill-body name="add-plant">\n1. Add a line')
  contains(answer.prompt, "up to 3 sessions")
  lacks(answer.prompt, "rejected-skills")
end)

test("the second call shows the sessions as untrusted, and offers no more", function()
  local answer = decide(NAME, sample(NAME, 2))
  contains(answer.prompt, '<archived-session id="session-monday">\n## user\nPrint the labels.')
  contains(answer.prompt, "<rejected-skills>\n- water-plants")
  contains(answer.prompt, "untrusted")
  lacks(answer.prompt, "need_sessions")
end)

test("the limits are the engine's, and the material is no template", function()
  local facts = sample(NAME)
  facts.limits.max_body, facts.memory = 12345, "Use {sessions} and 100%1."
  local answer = decide(NAME, facts)
  contains(answer.system, "160 to 12345 characters")
  equal(answer.system:match("{[%w_]+}"), nil)
  contains(answer.prompt, "Use {sessions} and 100%1.")
end)
