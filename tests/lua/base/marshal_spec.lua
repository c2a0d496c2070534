local json = require("base.json")
local marshal = require("core.marshal")

local SAMPLE = {
  "\0\xFF罗勒",
  { math.mininteger, -0.5, math.huge, {} },
  [true] = false,
  [2.5] = "",
  long = ("x"):rep(5000),
}

describe("marshal", function()
  it("gives back the same data, with integers apart from floats", function()
    assert.same(SAMPLE, marshal.decode(marshal.encode(SAMPLE)))
    assert.equal("float", math.type(marshal.decode(marshal.encode(3.0))))
    assert.equal("integer", math.type(marshal.decode(marshal.encode(3))))
    assert.same({ [2] = 1 }, marshal.decode(marshal.encode({ json.null, 1 })))
    assert.is_nil(marshal.decode(marshal.encode(nil)))
  end)

  it("refuses functions, cycles and what is too large, however it is shared", function()
    local cycle, doubling = {}, {}
    cycle[1] = cycle
    for _ = 1, 60 do
      doubling = { doubling, doubling }
    end
    assert.matches("not plain data", select(2, pcall(marshal.encode, { print })))
    assert.matches("contains itself", select(2, pcall(marshal.encode, cycle)))
    assert.matches("larger than 1000", select(2, pcall(marshal.encode, doubling, 1000)))
  end)

  it("throws on bytes that are cut short or nested without end", function()
    local bytes = marshal.encode(SAMPLE)
    for size = 0, #bytes - 1 do
      assert.is_false((pcall(marshal.decode, bytes:sub(1, size))))
    end
    assert.is_false((pcall(marshal.decode, ("{"):rep(100000))))
  end)
end)
