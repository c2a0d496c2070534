local thoughts = require("model.thoughts")

local function answer_in(said)
  return (thoughts.answer_in(said):gsub("^%s+", ""))
end

describe("a reply's answer", function()
  local ANSWER = '{"add": [{"text": "Indent with tabs."}]}'
  local DRAFT = 'First try: {"add": [{"text": "Indent with spaces."}]} No, that was taken back.'

  it("follows the thinking, in each way that servers leave it", function()
    for _, form in ipairs({
      "<think>\n%s\n</think>\n\n%s",
      "\n<think>%s</think>%s",
      "%s\n</think>\n%s",
      "%s</think>%s",
      "%s\r\n</think>\r\n%s",
      "<THINKING>%s</THINKING>\n%s",
      "<seed:think>%s</seed:think>%s",
      "<think></think><think>%s</think>%s",
      "<think>The user wrote `</think>` and <think>. %s</think>%s",
    }) do
      assert.equal(ANSWER, answer_in(form:format(DRAFT, ANSWER)))
    end
    assert.equal("## Goal\nShip.", answer_in("## Goal\nA draft.</think>\n\n## Goal\nShip."))
  end)

  it("is empty if the thinking never ends", function()
    assert.equal("", answer_in("<think>" .. DRAFT))
  end)

  it("stays whole if it is about those tags", function()
    for _, said in ipairs({
      '{"add": [{"text": "Strip all up to </think> from the replies of the local model."}]}',
      '{"add": [{"text": "Replies hold `<think>` and `</think>`."}]}',
      "## Goal\nParse this:\n```\n<think>\nhm\n</think>\n```",
    }) do
      assert.equal(said, answer_in(said))
      assert.equal(said, answer_in("<think>Hm.</think>" .. said))
    end
  end)
end)
