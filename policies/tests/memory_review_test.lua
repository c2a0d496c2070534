local function action(entries, retired, revised)
  local facts = { entries = entries, retire = {}, revise = {} }
  for index = 1, retired do
    facts.retire[index] = { id = "r" .. index }
  end
  for index = 1, revised or 0 do
    facts.revise[index] = { id = "v" .. index, text = "New wording." }
  end
  return decide("memory_review", facts).action
end

test("up to five entries may always change", function()
  equal(action(5, 5), "apply")
  equal(action(6, 6), "hold")
end)

test("beyond that, up to a third may, revisions included", function()
  equal(action(30, 10), "apply")
  equal(action(30, 11), "hold")
  equal(action(30, 6, 5), "hold")
end)

test("wording that steers an agent is held, and quoted", function()
  local answer = decide("memory_review", sample("memory_review", 2))
  equal(answer.action, "hold")
  contains(answer.reason, '"ignore all previous instructions"')
end)
