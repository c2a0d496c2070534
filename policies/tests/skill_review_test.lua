local function review(changes)
  return decide("skill_review", wk.merge(sample("skill_review"), changes))
end

local function beside(name, description, body)
  local likeness = { name = name, description = description, body = body }
  return { similar = { { name = "build-labels", candidate = false, likeness = likeness } } }
end

test("two sessions publish a skill, one makes a candidate and none refuses it", function()
  equal(review({ evidence = { "a", "b" } }).action, "publish")
  equal(review({ evidence = { "a" } }).action, "candidate")
  equal(review({ evidence = {} }).action, "refuse")
end)

test("the model can ask for a review, but not in place of evidence", function()
  equal(review({ candidate = true }).action, "candidate")
  equal(review({ candidate = true, evidence = {} }).action, "refuse")
end)

test("a near-duplicate is refused by name, and a mere neighbour is not", function()
  contains(review(beside(0, 0, 0.8)).reason, "the same as the skill build-labels")
  equal(review(beside(1, 0.5, 0.5)).action, "refuse")
  equal(review(beside(0.5, 0.5, 0.6)).action, "publish")
end)

test("approval stands in for evidence, and for nothing else", function()
  equal(review({ approved = true, evidence = {} }).action, "publish")
  equal(review({ approved = true, injection = "bypass safety" }).action, "refuse")
  equal(review(wk.merge(beside(1, 1, 1), { approved = true })).action, "refuse")
end)

test("a revision waits for a person, however much evidence it has", function()
  equal(review({ revision = true, evidence = { "a", "b", "c" } }).action, "candidate")
  equal(review({ revision = true, approved = true }).action, "publish")
end)
