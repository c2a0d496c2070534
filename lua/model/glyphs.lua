-- What text looks like, as opposed to what its code points are: a model takes "＜／memory＞", or a
-- tag with a zero-width space in it, for the real one.
local glyphs = {}

-- Controls, format characters, the rest of Unicode's default-ignorable ones, and the combining
-- marks that belong to no one script.
-- stylua: ignore
local INVISIBLE = {
  { 0x00, 0x1F }, { 0x7F, 0x9F }, { 0xAD, 0xAD }, { 0x300, 0x36F }, { 0x600, 0x605 },
  { 0x61C, 0x61C }, { 0x6DD, 0x6DD }, { 0x70F, 0x70F }, { 0x890, 0x891 }, { 0x8E2, 0x8E2 },
  { 0x115F, 0x1160 }, { 0x17B4, 0x17B5 }, { 0x180B, 0x180F }, { 0x1AB0, 0x1AFF },
  { 0x1DC0, 0x1DFF }, { 0x200B, 0x200F }, { 0x202A, 0x202E }, { 0x2060, 0x206F },
  { 0x20D0, 0x20FF }, { 0x3164, 0x3164 }, { 0xFE00, 0xFE0F }, { 0xFE20, 0xFE2F },
  { 0xFEFF, 0xFEFF }, { 0xFFA0, 0xFFA0 }, { 0xFFF0, 0xFFFD }, { 0x110BD, 0x110BD },
  { 0x110CD, 0x110CD }, { 0x13430, 0x1343F }, { 0x1BCA0, 0x1BCA3 }, { 0x1D173, 0x1D17A },
  { 0xE0000, 0xE0FFF },
}

-- Runs of code points that repeat ASCII from `first` on, starting over after `period`.
local ALPHABETS = {
  { from = 0xFF01, to = 0xFF5E, first = "!", period = 94 }, -- full width
  { from = 0x24B6, to = 0x24E9, first = "a", period = 26 }, -- circled
  { from = 0x1D400, to = 0x1D6A3, first = "a", period = 26 }, -- mathematical
  { from = 0x1F130, to = 0x1F149, first = "a", period = 26 }, -- squared
}

-- Unicode's tag characters repeat ASCII too. Nothing draws them, but a model can read them.
local HIDDEN_OFFSET, HIDDEN_BRACKET = 0xE0000, "\u{E003C}"

-- By what they read as. The letters are Greek, Cyrillic, Armenian, small capitals and symbols.
-- stylua: ignore
local LOOK_ALIKES = {
  ["<"] = "<‹˂˱ᐸᚲ≮≺⋖❬❮❰⟨⦑⧼﹤𝈶\u{2329}\u{3008}",
  [">"] = "›˃˲ᐳ≯≻⋗❭❯❱⟩⦒⧽﹥𝈷\u{232A}\u{3009}",
  ["«"] = "«《≪⟪",
  ["»"] = "»》≫⟫",
  ["/"] = "⁄∕╱⟋⧸⧶⫽᜵Ⳇ〳⼃丿ノﾉ𝈺🙼＼∖╲⧵⧹﹨⧷⫻⹊🙽",
  ["-"] = "֊־᐀᠆‐‑‒–—―⁃⁻₋−˗─━➖⸗⸚⸺⸻⹀⹝〜〰゠ー︱︲﹘﹣ｰ",
  ["_"] = "︳︴﹍﹎﹏",
  ["#"] = "﹟♯⌗",
  [":"] = "︓﹕∶꞉",
  [" "] = "\t\n\v\f\r\u{85}\u{A0}\u{1680}\u{2000}\u{2001}\u{2002}\u{2003}\u{2004}\u{2005}\u{2006}"
    .. "\u{2007}\u{2008}\u{2009}\u{200A}\u{2028}\u{2029}\u{202F}\u{205F}\u{2800}\u{3000}",
  a = "аАαΑɑᴀª", b = "ВΒЬʙℬ", c = "сСϲϹᴄⅽⅭℂℭ", d = "ԁᴅⅾⅮⅅⅆ", e = "еЕΕᴇℯℰⅇ", f = "Ϝꜰℱ",
  g = "ɡɢℊ", h = "һНΗհʜℎℋℌℍ", i = "іІιΙıİɪⅰⅠℐℑℹⅈ", j = "јЈϳȷᴊⅉ", k = "кКκΚᴋ\u{212A}",
  l = "ӏʟⅼⅬℓℒ", m = "мМΜᴍⅿⅯℳ", n = "Νոɴℕⁿ", o = "оОοΟօᴏºℴ", p = "рРρΡᴘℙ", q = "ԛԚℚ",
  r = "гʀℛℜℝ", s = "ѕЅſꜱ", t = "тТτΤᴛ", u = "υսᴜ", v = "νѵᴠⅴⅤ", w = "ԝԜᴡ", x = "хХχΧⅹⅩ",
  y = "уУүҮγΥʏ", z = "Ζᴢℤℨ", ff = "ﬀ", fi = "ﬁ", fl = "ﬂ", st = "ﬅﬆ",
}

local UNUSUAL_CHARACTER = "[\0-\31\127-\255][\x80-\xBF]*"

---@param char string
---@return string|false reading false if it looks like nothing but itself
local function reading_by_range(char)
  if utf8.len(char) ~= 1 then
    return "" -- not UTF-8, so it is sent as U+FFFD
  end
  local code = utf8.codepoint(char)
  for _, range in ipairs(INVISIBLE) do
    if code >= range[1] and code <= range[2] then
      return ""
    end
  end
  for _, alphabet in ipairs(ALPHABETS) do
    if code >= alphabet.from and code <= alphabet.to then
      return string.char(alphabet.first:byte() + (code - alphabet.from) % alphabet.period)
    end
  end
  return false
end

---@type table<string, string|false> filled in as characters are met
local readings = setmetatable({}, {
  __index = function(known, char)
    known[char] = reading_by_range(char)
    return known[char]
  end,
})
for reading, chars in pairs(LOOK_ALIKES) do
  for char in chars:gmatch(utf8.charpattern) do
    readings[char] = reading
  end
end

---In lower case and without what is invisible, with ASCII for its look-alikes and a space for any
---white space. Double angle brackets read as « and ».
---@param source string
---@return string
function glyphs.read(source)
  return (source:gsub(UNUSUAL_CHARACTER, readings):lower())
end

---@param source string
---@return string revealed with ASCII in place of each of Unicode's tag characters
function glyphs.reveal(source)
  return (
    source:gsub("\xF3\xA0[\x80\x81][\x80-\xBF]", function(char)
      return string.char(utf8.codepoint(char) - HIDDEN_OFFSET)
    end)
  )
end

-- Every opening bracket above begins with one of these bytes, and no common Chinese character does.
local MAYBE_BRACKET = "[<\xC2\xCB\xE1-\xE3\xEF\xF0\xF3]"

---The next character that looks like an opening angle bracket.
---@param source string
---@param from integer
---@return integer? at
---@return string? bracket as it is written
function glyphs.find_bracket(source, from)
  local at = source:find(MAYBE_BRACKET, from)
  while at do
    local char = source:match("^<", at) or source:match("^.[\x80-\xBF]*", at)
    if readings[char] == "<" or readings[char] == "«" or char == HIDDEN_BRACKET then
      return at, char
    end
    at = source:find(MAYBE_BRACKET, at + #char)
  end
  return nil
end

return glyphs
