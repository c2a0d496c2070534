local failure = require("base.failure")
local framing = require("model.framing")

local function object_in(reply)
  local ok, result = failure.try(framing.object_in, reply, { "add", "skill" })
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
end)
