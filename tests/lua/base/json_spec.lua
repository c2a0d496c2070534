local json = require("base.json")

describe("json", function()
  it("writes sorted keys, exact numbers and both kinds of empty", function()
    local value = { b = {}, a = json.object({}), n = { 1 << 53, 0.1, 1790000000000.1235 }, s = "/" }
    assert.equal(
      '{"a":{},"b":[],"n":[9007199254740992,0.1,1790000000000.1235],"s":"/"}',
      json.encode(value)
    )
  end)

  it("writes any bytes as valid text, and what is not a number as null", function()
    local value = { ['k"\n'] = { "\0\127\255é\u{2028}\\", 0 / 0, -math.huge, 2.0, 1e300, false } }
    assert.equal(
      '{"k\\"\\n":["\\u0000\\u007f\u{FFFD}é\\u2028\\\\",null,null,2,1e+300,false]}',
      json.encode(value)
    )
    assert.equal('{"2":null}', json.encode({ [2] = json.null }))
    assert.equal("null", json.encode(nil))
  end)

  it("writes large and deep values whole", function()
    local wide, members = {}, {}
    for index = 1, 3000 do
      wide[("key%04d"):format(index)] = { index }
      members[index] = ('"key%04d":[%d]'):format(index, index)
    end
    assert.equal("{" .. table.concat(members, ",") .. "}", json.encode(wide))
    local deep = ('{"a":['):rep(499) .. ("]}"):rep(499)
    assert.equal(deep, json.encode((json.decode(deep))))
  end)

  it("writes columns as a list of objects", function()
    local columns = json.columns({ name = { "a", "b" }, depth = { 1, { 2 } } })
    assert.equal('[{"depth":1,"name":"a"},{"depth":[2],"name":"b"}]', json.encode(columns))
    assert.equal("[]", json.encode(json.columns({ name = {} })))
  end)

  it("refuses to write what is not data", function()
    local loop = {}
    loop.self = loop
    assert.error_matches(function()
      json.encode(loop)
    end, "contains itself")
    assert.error_matches(function()
      json.encode({ print })
    end, "a function cannot be written")
    assert.error_matches(function()
      json.encode({ [true] = 1 })
    end, "a boolean cannot be a key")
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
