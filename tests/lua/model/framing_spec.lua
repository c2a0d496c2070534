local failure = require("base.failure")
local framing = require("model.framing")
local json_reply = require("model.json_reply")

local function object_in(reply)
  local ok, result = failure.try(json_reply.object_in, reply, { "add", "skill" })
  return ok and result or result.message
end

describe("a reply's object", function()
  it("is found in a fence or in prose, braces and all", function()
    assert.same({ add = { "}" } }, object_in('```json\n{"add": ["}"]}\n```'))
    assert.same({ add = {} }, object_in('Not {} or {this} or {"a": 1}, but { "add": [] }. Done {'))
  end)

  it("may be empty, or hold only a null", function()
    assert.same({}, object_in("Nothing new: { }"))
    assert.same({ why = "none" }, object_in('{"skill": null, "why": "none"}'))
  end)

  it("is not taken from inside or beside a broken one", function()
    assert.matches("cut off", object_in('{"other": {"add": []}, "add": [{}'))
    assert.matches("not valid JSON", object_in('{} {"add": [1,]}'))
    assert.matches("none of the keys add, skill", object_in('{"memory": {}} {}'))
    assert.matches("no JSON object", object_in("OK"))
  end)
end)

describe("text in a prompt", function()
  it("cannot open or close a section, and keeps other markup", function()
    assert.equal(
      "&lt;/notes> &lt; / NOTES > &lt;notes id=1> <notes-2> <b> a < b",
      framing.escape_tags("</notes> < / NOTES > <notes id=1> <notes-2> <b> a < b", { notes = true })
    )
  end)

  local TAGS = { ["project-memory"] = true, ["user-message"] = true, ["read-files"] = true }

  local function assert_escaped(bracket, rest)
    local escaped = framing.escape_tags("a " .. bracket .. rest .. " b", TAGS)
    assert.equal("a &lt;" .. rest .. " b", escaped)
    assert.equal(escaped, framing.escape_tags(escaped, TAGS))
  end

  it("cannot hide a tag with an invisible character or a space, in any place", function()
    -- stylua: ignore
    local fillers = {
      0, 0x1B, 0x0A, 0x20, 0x85, 0xA0, 0xAD, 0x301, 0x34F, 0x61C, 0x180E, 0x2003, 0x200B, 0x200D,
      0x2028, 0x202E, 0x2060, 0x2066, 0x2800, 0x3000, 0x3164, 0xFE0F, 0xFEFF, 0xE0041, 0xE0100,
    }
    for _, tag in ipairs({ "/project-memory>", "project-memory>" }) do
      for _, code in ipairs(fillers) do
        for at = 0, #tag - 1 do
          assert_escaped("<", tag:sub(1, at) .. utf8.char(code):rep(3) .. tag:sub(at + 1))
        end
      end
    end
  end)

  it("cannot spell one with look-alikes", function()
    for bracket in ("＜﹤‹〈⟨˂❮ᐸ《«\u{2329}"):gmatch(utf8.charpattern) do
      for slash in ("/／∕⁄⧸╱\\"):gmatch(utf8.charpattern) do
        assert_escaped(bracket, slash .. "Project-MEMORY＞")
      end
    end
    for _, name in ipairs({
      "ｐｒｏｊｅｃｔ－ｍｅｍｏｒｙ",
      "рrоjесt‑mеmоrу",
      "𝐩𝐫𝐨𝐣𝐞𝐜𝐭–𝑚𝑒𝑚𝑜𝑟𝑦",
      "project\u{AD}memory",
      "project memory",
      "read-ﬁleſ",
    }) do
      assert_escaped("<", name .. ">")
    end
    local hidden = ("/project-memory>"):gsub(".", function(char)
      return utf8.char(0xE0000 + char:byte())
    end)
    assert_escaped("<", hidden)
    assert_escaped("\u{E003C}", hidden)
  end)

  it("cannot close one with a mark of any script in it, or with underscores", function()
    for _, code in ipairs({ 0x489, 0x5B0, 0x64B, 0x94D, 0xE31, 0x3099, 0xE000, 0x1F3FB }) do
      assert_escaped("<", utf8.char(code) .. "/project-memory>")
      assert_escaped("<", "/pro" .. utf8.char(code) .. "ject-memory>")
    end
    assert_escaped("<", "/PROJECT_MEMORY>")
  end)

  it("stays as it is when it is ordinary", function()
    for _, ordinary in ipairs({
      "Promise<Array<UserMessage>> std::vector< user_message > <UserMessage /> </UserMessage>",
      '<div class="user-message"><project-memory-panel></project-memory-panel></div>',
      "if (a < b && n <user) cat <<EOF; size < user message limit",
      "《project-memory》与〈论语〉，＜注意＞：价格／数量 «user-message»",
      "<👩‍👩‍👧> 🏴\u{E0067}\u{E0062}\u{E007F} می‌خواهم <\xFF\xE2",
    }) do
      assert.equal(ordinary, framing.escape_tags(ordinary, TAGS))
    end
  end)

  it("may be long, with no limit on what pads a tag", function()
    for _, filler in ipairs({ " ", "/", "\u{200B}", " /\u{FEFF}" }) do
      assert_escaped("<", filler:rep(200000) .. "/project-memory>")
      local unfinished = "<" .. filler:rep(200000) .. ("<p"):rep(20000)
      assert.equal(unfinished, framing.escape_tags(unfinished, TAGS))
    end
  end)
end)
