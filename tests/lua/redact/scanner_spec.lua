local Scanner = require("redact.scanner")
local expression = require("redact.expression")
local keywords = require("core.keywords")
local regex = require("core.regex")
local secrets = require("redact.secrets")

describe("a regex", function()
  it("gives its named groups, on any bytes", function()
    local found =
      { regex.compile("(?<key>\\w+)=(?<value>\\S+)(?<rest>!!)?"):find("\xFF\0 a=\xC3 b=c", 2) }
    assert.same({ 4, 6, { key = "a", value = "\xC3" }, { key = 4, value = 6 } }, found)
    assert.is_nil(regex.compile("a"):find("a", 3))
  end)

  it("starts no later than it is told to, on a short text or a long one", function()
    for _, length in ipairs({ 10, 100000 }) do
      local subject = ("."):rep(length) .. "abc"
      assert.is_nil(regex.compile("ab+c"):find(subject, 1, length))
      assert.equal(length + 3, (select(2, regex.compile("ab+c"):find(subject, 1, length + 1))))
    end
  end)

  it("says where it is malformed", function()
    assert.error_matches(function()
      regex.compile("a)b")
    end, "unmatched closing parenthesis")
  end)
end)

describe("keywords", function()
  it("are found once a line, in any case, up to the text's last byte", function()
    local words = keywords.new({ "pass", "PW", "密码", "password", "absent" })
    assert.same({ { 1, 13 }, { 13 }, { 1 } }, words:lines_in("密码 PASS\npass pass\0pw"))
  end)
end)

describe("the scanner", function()
  it("lets nothing through when a search passes a limit", function()
    local subject = ("ab"):rep(200000) .. " hunter2"
    for _, pattern in ipairs({
      "(?<bare> (?:(a)|(b))+ \\x20 \\d )", -- the stack of generated code
      "(?<bare> (?1) x ) | (?<bare> z )", -- recursion without end
    }) do
      assert.has_error(function()
        expression.matches(pattern, subject)
      end)
      local scanner = Scanner.new({ { { clues = { "ab" }, pattern = pattern, kind = "format" } } })
      assert.equal("[redacted]", scanner:redact(subject))
    end
  end)

  it("passes no limit on a very long value, line or block", function()
    local count = 300000
    for source, expected in pairs({
      ["a password=" .. ("x1.;"):rep(count) .. "z b"] = "a password=[redacted] b",
      ['a token="' .. ('x1\\"'):rep(count) .. '" b'] = 'a token="[redacted]" b',
      ["secret: |\n" .. ("  x1\n"):rep(count) .. "b"] = "secret: |\n  [redacted]\nb",
      ["a -----BEGIN PRIVATE KEY-----\n" .. (("x1"):rep(16) .. "\n"):rep(count // 8) .. "b"] = "a [redacted-private-key]\nb",
    }) do
      assert.is_true(expected == secrets.redact(source), expected)
    end
  end)

  it("finds a secret within a long innocent value", function()
    local before = 'token_url="https://a.example/?' .. ("a=b&"):rep(200)
    assert.equal(before .. 'password=[redacted]"', secrets.redact(before .. 'password=hunter2"'))
  end)

  it(
    "keeps the text around, and is idempotent, on any mixture of pieces and broken UTF-8",
    function()
    -- stylua: ignore
    local pieces = {
      "password", "API_KEY", "token", "密码", "是", "：", " is ", "=", ": ", '"', "'", '\\"', "`", " ", "\n",
      "\r\n", "\\n", "hunter2", "Zq8g5ubbbPIa84yRnBU7", "sk-", "://", "@", "mysql -p", "Bearer ", "(", ")",
      "[", "]", ",", ";", "${", "}", "<", ">", "|", "\xFF", "\xE5\xAF", "\0", "[redacted]", "Cookie: ",
    }
      math.randomseed(1)
      for _ = 1, 5000 do
        local parts = { "start " }
        for index = 2, math.random(2, 16) do
          parts[index] = pieces[math.random(#pieces)]
        end
        local source = table.concat(parts)
        local redacted = secrets.redact(source)
        assert.equal("start ", redacted:sub(1, 6), source)
        assert.equal(redacted, secrets.redact(redacted))
        assert.is_true(not utf8.len(source) or utf8.len(redacted) ~= nil, source)
      end
    end
  )
end)
