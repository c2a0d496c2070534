-- The built-in redaction on everyday lines. tests/fixtures/redaction/ explains their notation.
local secrets = require("redact.secrets")

local DIGITS, UPPER = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
local ALPHABETS = {
  a = DIGITS .. UPPER .. UPPER:lower(),
  b = DIGITS .. UPPER .. UPPER:lower() .. "+/",
  d = DIGITS,
  h = DIGITS .. "abcdef",
  u = DIGITS .. UPPER,
}
local MIXED = { "hunter2", "Tr0ub4dor&3", "P@ssw0rd!", "Winter2031", "x9#Lm$2q^Zr*", "<a20>" }
local SEVERAL = {
  MIXED = MIXED,
  PASSWORD = { "sunshine", "marigold", "739184", table.unpack(MIXED) },
  TOKEN = { "<a32>", "<h32>", "<h8>-<h4>-<h4>-<h4>-<h12>", "<a12>_<a12>-<a12>", "<a21>+<a21>=" },
}
local PART = 4 -- so many bytes of a secret count as a leak

-- Random values are made here, so that the fixtures hold nothing that a scanner takes for a key.
local function filled(form)
  local line = form:gsub("<([abdhu])(%d+)>", function(alphabet, count)
    return (" "):rep(tonumber(count)):gsub(" ", function()
      local at = math.random(#ALPHABETS[alphabet])
      return ALPHABETS[alphabet]:sub(at, at)
    end)
  end)
  return (line:gsub("<KEY>", "PRIVATE KEY"):gsub("⏎", "\n"))
end

local function sections(name)
  local found = {}
  for line in io.lines("tests/fixtures/redaction/" .. name) do
    if line:find("^## ") then
      table.insert(found, { title = line:sub(4) })
    elseif line ~= "" then
      table.insert(found[#found], line)
    end
  end
  return found
end

local function leaks(secret, around, redacted)
  for at = 1, #secret - PART + 1 do
    local part = secret:sub(at, at + PART - 1)
    if
      redacted:gsub("%[redacted[%l-]*%]", " "):find(part, 1, true)
      and not around:find(part, 1, true)
    then
      return true
    end
  end
  return false
end

-- As a line of its own, and among others in a file with Windows line ends.
local SETTINGS = {
  function(line)
    return line
  end,
  function(line)
    return (("one\n%s\ntwo\n"):format(line):gsub("\n", "\r\n"))
  end,
}

local function check_each(name, title, check)
  for _, section in ipairs(sections(name)) do
    if section[1] then
      it(title .. section.title, function()
        math.randomseed(1)
        local wrong = {}
        for _, form in ipairs(section) do
          check(form, wrong)
        end
        assert.equal("", table.concat(wrong, "\n"))
      end)
    end
  end
end

describe("the built-in redaction", function()
  check_each("secrets.txt", "takes the secrets of: ", function(form, wrong)
    local before, slot, after = form:match("^(.-)«(.*)»(.*)$")
    before, after = filled(before), filled(after)
    for _, value in ipairs(SEVERAL[slot] or { slot }) do
      local secret = filled(value)
      for _, set in ipairs(SETTINGS) do
        local source = set(before .. secret .. after)
        local redacted = secrets.redact(source)
        if redacted == source or leaks(secret, before .. " " .. after, redacted) then
          table.insert(wrong, redacted)
          break
        end
        assert.equal(redacted, secrets.redact(redacted))
        assert.equal(source:match("^one"), redacted:match("^one"), source)
        assert.equal(source:match("two\r\n$"), redacted:match("two\r\n$"), source)
      end
    end
  end)

  check_each("innocent.txt", "leaves alone: ", function(form, wrong)
    for _, set in ipairs(SETTINGS) do
      local source = set(filled(form))
      if secrets.redact(source) ~= source then
        table.insert(wrong, source .. "  became  " .. secrets.redact(source))
        break
      end
    end
  end)
end)
