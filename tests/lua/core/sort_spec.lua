local sort = require("core.sort")

describe("core.sort", function()
  it("orders as Lua orders strings", function()
    local names = { "b", "a/b", "a", "", "a\0b", "a\0a", "é", "B", "a.b", "\255" }
    local texts, items = sort.together(names, names)
    table.sort(names)
    assert.same({ names, names }, { texts, items })
  end)

  it("keeps equal texts in their order", function()
    assert.same({ 2, 1, 3 }, select(2, sort.together({ "b", "a", "b" }, { 1, 2, 3 })))
  end)

  it("refuses what is not a text", function()
    assert.error_matches(function()
      sort.together({ 1 }, { 1 })
    end, "must be a list of strings")
  end)
end)
