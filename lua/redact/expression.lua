-- The dialect of the built-in rules: PCRE2 in extended mode, where `^` and `$` are the ends of a
-- line and {NAME} stands for a fragment. Matching is on bytes, so a Chinese character cannot go in
-- a [class], but it may be repeated like any other.
local regex = require("core.regex")

local expression = {}

local MODES = "(*ANYCRLF)(?xmJ)"

local FRAGMENTS = {
  SPACE = [=[ [ \t] ]=],
  -- A space in a command, which may go on over a line's end.
  BLANK = [=[ [ \t]++ (?: \\\r?\n [ \t]*+ )? ]=],
  -- A line break, also as JSON text writes one.
  BREAK = [=[ \r?\n | (?:\\{1,4}r)? \\{1,4}n ]=],
  -- A quotation mark, also as JSON text writes one.
  QUOTE = [=[ \\{0,7}+ ["'`] ]=],
  -- Where a word may begin. The letter of an escape such as \n is no part of it.
  START = [=[ (?<![A-Za-z0-9]) | (?<=\\[nrt]) | (?<=%3[DdAa]|%2[02]) ]=],
  -- A line's start, with what diffs, lists, comments and numbered listings put there.
  LINE = [=[
    ^ (?:\xEF\xBB\xBF)? (?: [ \t]{0,12}+ \d{1,7}+ (?:[:|\t]|→) )? [ \t+>\#-]*+
  ]=],
  HAN = [=[ [\xE4-\xE9][\x80-\xBF]{2} ]=],
  MARKER = [=[ \[redacted[a-z-]{0,12}\] ]=],

  -- A name that may be a secret's. redact.names decides.
  NAME = [=[
    (?: \\[nrt] | (?<![\w.-]) (?!(?<=\\)[nrt]) )
    (?= [\w.-]{0,80}? (?i: p(?:ass|s?w|in|sk|epper) | s(?:e(?:cret|ss|ed)|alt|i[gd]|k\b) | token
      | key | auth | c(?:red|ookie|ode) | mnemonic | hmac | bearer | jwt | pat\b | webhook ) )
    (?<name> [\w.-]{2,100}+ )
  ]=],

  -- A string, from its opening quote. One that is not closed ends with its line.
  QUOTED = [=[
    (?: [bBrRuUfLNE@] | u8 )?
    (?: """ (?<quoted> (?: [^"]++ | "(?!"") )*+ )
      | ''' (?<quoted> (?: [^']++ | '(?!'') )*+ )
      | " (?<quoted> (?: [^"\\\r\n]++ | \\. | ""(?=\w) )*+ )
      | ' (?<quoted> (?: [^'\\\r\n]++ | \\. | ''(?=\w) | '\\''(?=\w) )*+ )
      | ` (?<quoted> [^`\r\n]*+ )
      | (?<escape> \\{1,7}+ ["'] ) (?<quoted> (?: [^\\"\r\n]++ | (?!\k<escape>) \\++ .? )*+ )
      | &quot; (?<quoted> (?: [^&\r\n]++ | &(?!quot;) )*+ )
      | (?:“|‘|「|『|【) (?<quoted> [\x20-\x7E]++ ) (?=”|’|」|』|】)
    )
  ]=],
  -- A value without quotes. A password may hold any punctuation, so a mark ends the value only
  -- where it seems to belong to the text around it.
  BARE = [=[
    (?! [\[({]?+ \\*+ ["'`] )
    (?<bare> (?:
        [^\s"'`\\,;&|.<>)\[\]}\x80-\xFF]++ | {MARKER} | \[ | [\xC2-\xDF][\x80-\xBF] | €
      | ["'`] (?= [\w!@\#$%^&*] )
      | \\ (?: \\ (?![nrt"\\]) | (?= [^nrt"'\\\s] ) )
      | [,;&|] (?= [^\s"'`&|\x80-\xFF] ) (?! [\w.-]{1,40}+ (?:\x20\w{1,20}+){0,2} [=:] | amp; | \\[nr"] )
      | [.>)\]}]++ (?= [^\s"'`,;\\\x80-\xFF] | [,;] \w{1,40}+ (?![=:(]) )
      | < (?! / | br\b )
    )++ )
  ]=],
  -- Marks a value that nothing follows but a comment.
  LAST = [=[ (?: (?= [ \t]*+ (?: $ | \\+[nr] | \#\s | //\s ) | ["'`] ) (?<last>) )? ]=],
  VALUE = [=[ {QUOTED} | {BARE} {LAST} ]=],
  -- One argument of a command, as a shell would split it.
  ARGUMENT = [=[
    {QUOTED}
    | (?!-) (?<bare> (?: [^\s"'`\\;)\x80-\xFF]++ | \\[^nr"\r\n] | [;)](?=[^\s"'`,.]) )++ ) (?<last>)
  ]=],
  -- Any other arguments of the same command, up to the start of one.
  OPTIONS = [=[
    (?: \\\r?\n | (?!\x20(?:&&|\|\|?)\x20|;\x20) . ){0,300}? [ \t]
  ]=],
}

---@param character string
---@return string
local function as_bytes(character)
  return "(?:" .. ("\\x%02X"):rep(#character):format(character:byte(1, -1)) .. ")"
end

---@param source string
---@return string
local function expand(source)
  return (
    source:gsub("{(%u+)}", function(name)
      return "(?:" .. expand(assert(FRAGMENTS[name], name)) .. ")"
    end)
  )
end

---Each expression is compiled when it is first looked up.
---@type table<string, Regex>
local compiled = setmetatable({}, {
  __index = function(known, source)
    -- Extended mode would take the byte 0x85, which many characters hold, for white space.
    local ascii = expand(source):gsub("[\xC2-\xF4][\x80-\xBF]+", as_bytes)
    known[source] = regex.compile(MODES .. ascii)
    return known[source]
  end,
})

---@param source string
---@return Regex
function expression.compile(source)
  return compiled[source]
end

---@param source string
---@param subject string
---@return boolean
function expression.matches(source, subject)
  return compiled[source]:test(subject)
end

return expression
