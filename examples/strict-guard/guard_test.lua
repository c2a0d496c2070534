local function holds(file)
  return decide("guard", { kind = "shell", files = { wk.merge({ path = "a.txt" }, file) } }).hold
end

test("a warning does not let a call through", function()
  assert(holds({ effect = "overwrite", read = true, unseen = true, warned = true }))
  assert(holds({ git = "reset", warned = true }))
end)

test("a file is read before it is changed, even in part", function()
  assert(holds({ effect = "overwrite" }))
  assert(holds({ effect = "edit", read = true, unseen = true }))
  assert(not holds({ effect = "overwrite", read = true }))
  assert(not holds({ effect = "append", unseen = true }))
end)
