local json = require("base.json")

describe("json", function()
  it("writes sorted keys, exact numbers and both kinds of empty", function()
    local value = { b = {}, a = json.object({}), n = { 1 << 53, 0.1, 1790000000000.1235 }, s = "/" }
    assert.equal(
      '{"a":{},"b":[],"n":[9007199254740992,0.1,1790000000000.1235],"s":"/"}',
      json.encode(value)
    )
  end)

  it("reads whole numbers as integers and drops null members", function()
    local value = json.decode('{"n":3,"gone":null,"list":[null,1.5]}')
    assert.equal("integer", math.type(value.n))
    assert.same({ n = 3, list = { json.null, 1.5 } }, value)
  end)

  it("accepts half a surrogate pair", function()
    assert.equal("\u{FFFD}\u{FFFD}😀\\ud83d", json.decode([["\ude00\ud83d\ud83d\ude00\\ud83d"]]))
  end)

  it("says why text is not JSON", function()
    for _, source in ipairs({ "", "{", "0x10", "NaN" }) do
      local value, problem = json.decode(source)
      assert.is_nil(value)
      assert.is_string(problem)
    end
  end)
end)
