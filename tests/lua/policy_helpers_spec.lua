local inspect = require("policy.inspect")
local patterns = require("redact.patterns")
local wk = require("script.helpers")

describe("wk", function()
  it("is what editors are told of", function()
    local described = {}
    for name in require("core.embedded").read("lua/script/api.lua"):gmatch("@field ([%w_]+) fun") do
      described[name] = wk[name] or "missing"
    end
    assert.same(wk, described)
  end)

  it("matches globs by folder, and takes other characters as they are", function()
    for _, case in ipairs({
      { "a/b.sql", "*.sql", true },
      { "a/bxsql", "*.sql", false },
      { "a/b.sql", "/*.sql", false },
      { "a/b/c.js", "a/*.js", false },
      { "a/b/c.js", "a/**", true },
      { "a/c.js", "a/**/c.js", true },
      { "a/xc.js", "a/**/c.js", false },
      { "gen/x", "**/gen/**", true },
      { "regen/x", "**/gen/**", false },
      { "文档/a-(1)[%].md", "文档/a-(1)[%].*", true },
    }) do
      assert.equal(case[3], wk.glob(case[1], case[2]), case[1] .. " " .. case[2])
    end
  end)
end)

describe("a value written for people", function()
  it("loads back as the same value", function()
    math.randomseed(7)
    local pieces = { "]", "]]", "]=]", "\n", "\r", "\0", '"', "\\", "罗", "\xFF", "end", "a", "1" }
    local function some_text()
      local parts = {}
      for index = 1, math.random(0, 5) do
        parts[index] = pieces[math.random(#pieces)]
      end
      return table.concat(parts)
    end
    for _ = 1, 2000 do
      local value = { some_text(), [some_text()] = { some_text(), 1.5, false }, [5] = {} }
      assert.same(value, assert(load("return " .. inspect(value)))())
    end
  end)
end)

describe("a team's patterns", function()
  local function apply(list, source)
    return patterns.replace(source, patterns.find(list, source))
  end

  it("leave nothing where they overlap", function()
    assert.equal("x [redacted] y", apply({ "abc", "bcdef", "d" }, "x abcdef y"))
  end)

  it("never split a character", function()
    assert.equal("a[redacted]勒", apply({ "\xBD" }, "a罗勒"))
  end)

  it("take ^ and $ for the ends of each line, CRLF too", function()
    assert.equal("a\r\n[redacted]\r\nb PIN 2", apply({ "^PIN %d+$" }, "a\r\nPIN 1\r\nb PIN 2"))
  end)
end)
