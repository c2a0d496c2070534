local yaml = require("core.yaml")

local function refusal(source)
  local root, problem, line = yaml.parse(source)
  assert.is_nil(root)
  return problem, line
end

describe("core.yaml", function()
  it("gives nodes with their lines, and every scalar as text", function()
    local fields = yaml.parse('a: 010\nb:\n  - "x\\0y"\n  - {c: !!str no}\n? [k]\n: v\n').fields
    assert.same({ kind = "scalar", line = 1, text = "010", plain = true }, fields.a)
    assert.same({ kind = "scalar", line = 3, text = "x\0y", plain = false }, fields.b.items[1])
    assert.same(
      { kind = "scalar", line = 4, text = "no", plain = false },
      fields.b.items[2].fields.c
    )
    assert.equal("empty", yaml.parse("# nothing\n").kind)
  end)

  it("follows aliases, but not into the node that holds them", function()
    local fields = yaml.parse("a: &x [1]\nb: *x").fields
    assert.equal(fields.a, fields.b)
    assert.matches("undefined alias", (refusal("a: &x [*x]")))
  end)

  it("says what is wrong, and where", function()
    assert.same({ "found a key for the second time", 3 }, { refusal("a: 1\nb: 2\na: 3") })
    assert.same({ "found unexpected end of stream", 2 }, { refusal('a: 1\nb: "x\n\n') })
    assert.same({ "found a second document", 2 }, { refusal("a\n--- b") })
    assert.matches("UTF%-8", (refusal("a: \xFF")))
  end)

  it("refuses deep nesting, written out or by alias", function()
    assert.truthy(yaml.parse(("["):rep(64) .. ("]"):rep(64)))
    for _, opening in ipairs({ "[", "{a: ", "- ", "? " }) do
      assert.matches("64 levels", (refusal(opening:rep(200000))))
    end
    local chain = { "k0: &a0 x" }
    for level = 1, 70 do
      table.insert(chain, ("k%d: &a%d [*a%d]"):format(level, level, level - 1))
    end
    assert.matches("64 levels", (refusal(table.concat(chain, "\n"))))
  end)

  it("refuses aliases that would expand to billions", function()
    local bomb = { "k0: &a0 lol" }
    for level = 1, 12 do
      local aliases = ("*a%d"):format(level - 1):rep(9, ", ")
      table.insert(bomb, ("k%d: &a%d [%s]"):format(level, level, aliases))
    end
    assert.matches("100000 values", (refusal(table.concat(bomb, "\n"))))
  end)
end)
