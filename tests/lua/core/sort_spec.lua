local sort = require("core.sort")
local tables = require("base.tables")

describe("core.sort", function()
  it("orders as Lua orders strings", function()
    local map = tables.set({ "b", "a/b", "a", "", "a\0b", "a\0a", "é", "B", "a.b", "\255" })
    assert.same(tables.sorted_keys(map), sort.keys(map))
    assert.same({}, sort.keys({}))
  end)

  it("orders many keys that begin alike", function()
    local pieces, map = { "", "a", "a/", "\0", "\255", ("long"):rep(40) }, { [""] = true }
    for _ = 1, 4 do
      for _, name in ipairs(tables.sorted_keys(map)) do
        for _, piece in ipairs(pieces) do
          map[name .. piece] = true
        end
      end
    end
    assert.same(tables.sorted_keys(map), sort.keys(map))
  end)

  it("refuses a key that is not a string", function()
    assert.error_matches(function()
      sort.keys({ 1 })
    end, "only strings as keys")
  end)
end)
