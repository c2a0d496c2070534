local edits = require("workspace.edits")

local ROUNDS = 3000

---Lines that begin and end alike, as lines of code do.
local function lines_of(count, word)
  local lines = {}
  for index = 1, count do
    lines[index] = ("set(%s%d);\n"):format(word, math.random(1, 3) * 100 + index)
  end
  return table.concat(lines)
end

describe("an edit that is carried back", function()
  it("gives the older text with that edit alone, wherever the two edits lie apart", function()
    math.randomseed(13)
    for round = 1, ROUNDS do
      local head, tail = lines_of(math.random(0, 3), "head"), lines_of(math.random(0, 3), "tail")
      local between, is_mine_first = lines_of(math.random(1, 3), "mid"), math.random(2) == 1
      local function joined(mine, theirs)
        if is_mine_first then
          return head .. mine .. between .. theirs .. tail
        end
        return head .. theirs .. between .. mine .. tail
      end
      local old_mine, new_mine = lines_of(math.random(0, 2), "a"), lines_of(math.random(0, 2), "b")
      local old_theirs, theirs = lines_of(math.random(0, 2), "c"), lines_of(math.random(0, 2), "d")
      local older, before = joined(old_mine, old_theirs), joined(old_mine, theirs)
      local carried = edits.carry_back(older, before, joined(new_mine, theirs))
      assert.equal(joined(new_mine, old_theirs), carried, "round " .. round)
    end
  end)

  it("gives nothing where it changes what the other edit brought", function()
    assert.is_nil(edits.carry_back("a\nz\n", "a\ntheirs\nz\n", "a\nthe end\nz\n"))
  end)
end)

describe("an edit", function()
  it("survives a formatter, and lines that are added beside it", function()
    assert.is_true(edits.survives("a\n", "a\nf('x',1)\n", 'mine\na\nf(\n  "x",\n  1,\n);\n'))
    assert.is_true(edits.survives("a\nold\n", "a\n", "a\nmine\n"))
  end)

  it("does not survive the loss of a line, or the return of one that it removed", function()
    assert.is_false(edits.survives("a\n", "a\nb\nc\n", "a\nb\n"))
    assert.is_false(edits.survives("a\nold\n", "a\n", "a\nold\nmine\n"))
  end)

  it("is not found within a longer word", function()
    assert.is_false(edits.survives("n = 1\n", "n = 3\n", "n = 30\n"))
  end)

  it("that brings no word is lost only if the text has gone back, or is another", function()
    assert.is_false(edits.survives("a < b\n", "a <= b\n", "a < b\nmine\n"))
    assert.is_false(edits.survives("a < b\n", "a <= b\n", "a b c\n"))
    assert.is_nil(edits.survives("a < b\n", "a <= b\n", "a <= b\nmine\n"))
    assert.is_nil(edits.survives("a < b\n", "a <= b\n", "a<=b;\n"))
  end)

  it("of spacing alone is never called lost", function()
    assert.is_nil(edits.survives("a=b\n", "a = b\n", "a=b\nmine\n"))
  end)
end)
