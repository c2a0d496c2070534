local clock = require("base.clock")
local diffs = require("workspace.diffs")
local new_state_home = dofile("tests/lua/workspace/state_home.lua")
local projects = require("project")

describe("a difference", function()
  local scratch, project

  local function between(old, new)
    local pair = {
      before = { version = old and "1" or false, content = old },
      state = { version = "2", content = new },
    }
    return diffs.of(project, { pair }, 8000, clock.monotonic() + 60000)[1]
  end

  before_each(function()
    scratch = new_state_home()
    project = projects.open(scratch.path)
  end)

  after_each(function()
    scratch.remove()
  end)

  it("of a file that was absent is all its lines", function()
    assert.same(
      { added = 1, removed = 0, diff = "@@ -0,0 +1 @@\n+a", whole = true },
      between(nil, "a\n")
    )
  end)

  it("has a line before each change, and neither a heading nor a line after it", function()
    local old = "a\nb\nc\nd\ne\nf\ng\nh"
    assert.equal(
      "@@ -0,0 +1 @@\n+0\n@@ -4,4 +5,3 @@\n d\n-e\n+E\n f\n-g",
      between(old, "0\na\nb\nc\nd\nE\nf\nh").diff
    )
    assert.equal("@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file", between("a\n", "a").diff)
  end)

  it("is whole only if every changed line is shown as it is", function()
    assert.is_true(between("password: Zq8g5ubb\n1\n", "password: Zq8g5ubb\n2\n").whole)
    assert.is_true(between("a\r\nb\r\n", "a\r\nc\r\n").whole)
    assert.is_true(between("a\r\n", "a\r\nb\n").whole)
    for old, new in pairs({
      ["a\n"] = "a\npassword: Zq8g5ubb\n",
      ["password: Zq8g5ubb\n1\n"] = "password: Yr7h6vcc\n2\n",
      ["b\n"] = "b\ncaf\xE9\n",
      ["\xE8\n1\n2\n3\n"] = "\xE9\n1\n2\n4\n",
      ["c\nd\ne\n"] = "c\r\nd\nf\n",
    }) do
      local difference = between(old, new)
      assert.is_string(difference.diff)
      assert.is_nil(difference.whole)
    end
    assert.same({ added = 50, removed = 0 }, between("", ("a\n"):rep(50)))
  end)

  it("tells of line endings and the byte-order mark, with or without lines", function()
    assert.same({ line_endings = "crlf" }, between("a\nb\n", "a\r\nb\r\n"))
    assert.same({ byte_order_mark = "added" }, between("a\n", "\u{FEFF}a\n"))
    local both = between("a\r\nb\r\n", "a\nc\n")
    assert.same({ "lf", true, 1 }, { both.line_endings, both.whole, both.added })
    assert.is_nil(between("\0\n", "\0\r\n"))
  end)

  it("is in a text however it is indented, but not when it is cut", function()
    local diff = "@@ -1 +1 @@\n-one\n+two"
    assert.is_true(diffs.is_in(diff, diff))
    assert.is_true(diffs.is_in("a: @@ -1 +1 @@\n> -one\n> +two\nend", diff))
    assert.is_false(diffs.is_in("@@ -1 +1 @@\n-one\n+tw…", diff))
    assert.is_false(diffs.is_in("@@ -1 +1 @@\n+two\nend", diff))
  end)
end)
