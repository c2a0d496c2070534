local sort = require("core.sort")
local tables = require("base.tables")

describe("core.sort", function()
  it("orders as Lua orders strings", function()
    local names = { "b", "a/b", "a", "", "a\0b", "a\0a", "é", "B", "a.b", "\255" }
    local items = tables.filter_map(names, function(name)
      return { name = name }
    end)
    local sorted = tables.filter_map(sort.by_text(items, "name"), function(item)
      return item.name
    end)
    table.sort(names)
    assert.same(names, sorted)
  end)

  it("keeps equal items in their order", function()
    local items = { { name = "b", 1 }, { name = "a", 2 }, { name = "b", 3 } }
    assert.same({ items[2], items[1], items[3] }, sort.by_text(items, "name"))
  end)

  it("refuses an item without the member", function()
    assert.error_matches(function()
      sort.by_text({ { name = 1 } }, "name")
    end, "must name a string")
  end)
end)
