local function language(messages, previous)
  return decide("language", { messages = messages, previous = previous }).language
end

local ENGLISH = "Please add basil to the plant list today."

test("two ideographs make it Chinese, however much English is around them", function()
  equal(language({ ENGLISH .. " 罗勒" }), "zh")
  equal(language({ ENGLISH .. " 罗" }), "en")
  equal(language({ "\u{3400}\u{FAFF}" }), "zh")
end)

test("Chinese punctuation, kana, hangul and emoji are not ideographs", function()
  equal(
    language({ "，。？！【】《》 ひらがな 한국어 🌿🌱 \u{4DC0}\u{4DC1}" }),
    "en"
  )
end)

test("twenty letters make it English", function()
  equal(language({ ("a"):rep(20) }, "zh"), "en")
  equal(language({ ("a"):rep(19) .. " 12345 é" }, "zh"), "zh")
end)

test("with too little to tell, it is the last handoff's language or else English", function()
  equal(language({}, "zh"), "zh")
  equal(language({ "ok" }), "en")
end)

test("only the last eight messages count", function()
  local messages = { "请添加罗勒" }
  for _ = 1, 7 do
    messages[#messages + 1] = ENGLISH
  end
  equal(language(messages), "zh")
  messages[#messages + 1] = ENGLISH
  equal(language(messages), "en")
end)

test("when those are very short, all of them count", function()
  equal(language({ "请添加罗勒", "ok", "ok", "ok", "ok", "ok", "ok", "ok", "ok" }), "zh")
end)

test("a language that is set wins", function()
  local facts = { messages = { ENGLISH }, settings = { handoffLanguage = "zh" } }
  equal(decide("language", facts).language, "zh")
end)
