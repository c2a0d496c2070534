-- Whether what a rule found is a secret, or only code, prose or a placeholder in a secret's place.
local expression = require("redact.expression")
local names = require("redact.names")
local shapes = require("redact.shapes")
local words = require("redact.words")

---How much a value has to show for itself.
---@alias SecretKind
---| "format" # nothing: its form is a secret's
---| "phrase" # nothing, and it may be a sentence
---| "password" # a person chose it, so a plain word will do
---| "token" # a machine made it, so a plain word hardly will
---| "guess" # it has to look like a password
---| "pin" # digits will do
---| "key" # it has to look random
---| "opaque" # likewise, and unlike a hash or a UUID

---`data`: only a value can stand there. `text`: so can a word of code or prose, even in quotes.
---Where a rule gives none, quotes and the name's style tell.
---@alias Place "data"|"text"

---@class Candidate
---@field quoted? string
---@field bare? string
---@field name? string
---@field sign? string what stands between the name and the value
---@field last? string set if the value ends its line or clause

local matches = expression.matches

local values = {}

local SHORTEST = 4
local SHORTEST_GUESS = 6
local SHORTEST_KEY = 12
-- The start of a long value tells what it is.
local JUDGED_BYTES = 400

---@param word string in one case, but for its first letter
---@return boolean
local function is_pronounceable(word)
  word = word:lower()
  return #word >= 3
    and word:find("[aeiouy]") ~= nil
    and word:find("[g-z]") ~= nil
    and not word:find(("[^aeiouy]"):rep(5))
end

---Little of it can be read as words.
---@param value string
---@return boolean
local function is_random(value)
  local _, letters_and_digits = value:gsub("%w", "")
  local _, spaces = value:gsub("%s", "")
  if letters_and_digits < SHORTEST_KEY or spaces > #value // 12 then
    return false
  end
  local _, switches = value:gsub("%d%a", "")
  local readable = 0
  for word in value:gsub("%u%l", " %0"):gsub("(%l)(%u)", "%1 %2"):gmatch("%a+") do
    if is_pronounceable(word) then
      readable = readable + #word
    end
  end
  local has_long_run = value:find(("[%w+/]"):rep(SHORTEST_KEY)) ~= nil
  return switches >= 3 or (has_long_run and readable < letters_and_digits * 0.6)
end

---@param value string
---@return string rest without terms such as `sha256`
local function without_terms(value)
  local term = expression.compile(shapes.TERM)
  local first, last = term:find(value)
  while first do
    value = value:sub(1, first - 1) .. "Type" .. value:sub(last + 1)
    first, last = term:find(value, first + 1)
  end
  return value
end

---@param value string
---@param list table<string, true>
---@return integer listed how many of its words are in the list
---@return integer total
local function count_words(value, list)
  local listed, total = 0, 0
  for word in names.words(value):gmatch("%a+") do
    total = total + 1
    if list[word] then
      listed = listed + 1
    end
  end
  return listed, total
end

---@param value string
---@return boolean
local function is_weak_password(value)
  return words.WEAK[value:lower()] or matches(shapes.KEYBOARD, value)
end

---@param value string with white space in it
---@param kind SecretKind
---@param is_quoted boolean
---@return boolean
local function is_passphrase(value, kind, is_quoted)
  if value:find("\n") or is_random(value) then
    return true
  elseif kind ~= "password" and kind ~= "phrase" then
    return false
  end
  local code, total = count_words(value, words.CODE)
  local prose = count_words(value, words.PROSE)
  local is_sentence = value:find("^%u") and not value:find("%d") or value:find("[.:?]%s*$")
  if kind == "phrase" and (total >= 12 or not is_sentence) then
    return total >= 12 or code + prose <= total / 2
  elseif not is_quoted then
    return code + prose == 0
  elseif is_sentence then
    return code + prose == 0 and total > 3
  end
  return code == 0 and prose < total or value:find("^my ") ~= nil
end

---@param candidate Candidate
---@return boolean
local function stands_as_data(candidate)
  local name, sign = candidate.name or "", candidate.sign or ""
  if candidate.quoted or name:find("^%-") then
    return true
  elseif name:find("%l") then
    return name:find("[.-]") ~= nil and sign == "=" and candidate.last ~= nil
  end
  return sign == "=" or (sign:find("^:") ~= nil and candidate.last ~= nil)
end

---A value of letters alone may be a variable, a type or a word of a sentence.
---@param value string
---@param kind SecretKind
---@param is_data boolean
---@param candidate Candidate
---@return boolean
local function is_plain_secret(value, kind, is_data, candidate)
  local lower, name = value:lower(), candidate.name or ""
  if is_weak_password(value) then
    return true
  elseif words.NAMES[lower] and (value == value:upper() or not candidate.name) then
    return false -- as in user:password@host
  elseif kind == "guess" or kind == "pin" or words.KEYWORDS[lower] then
    return false
  end
  local code, total = count_words(value, words.CODE)
  local is_variable = value:find("[.:>|?+=,;/[({]") or matches(shapes.CONSTANT, value)
  if is_variable and (code > 0 or total < 3) then
    return false
  elseif kind == "token" then
    local is_specific = name:lower() ~= "token"
    return (is_data or candidate.last ~= nil and code == 0 and total > 2)
      and is_specific
      and code < total
      and #value >= 8
      and not lower:find("^test[_-]")
  elseif is_data then
    local is_label = total > 1 and code == total or lower:find("^test[_-]%a+$") and code > 0
    return not is_label
  elseif not (candidate.last or candidate.quoted) or words.PROSE[lower] then
    return false
  end
  local is_boast = lower:find("^super") or lower:find("^my_?secret") or lower == "secret"
  return is_boast and candidate.sign ~= " = " or code == 0 and not matches(shapes.INFLECTED, value)
end

---A value with digits or symbols in it.
---@param value string
---@param kind SecretKind
---@param is_data boolean
---@param candidate Candidate
---@return boolean
local function is_mixed_secret(value, kind, is_data, candidate)
  if value:find("^%d+$") then
    if kind == "token" or kind == "guess" then
      return #value >= (is_data and 8 or SHORTEST_KEY)
    end
    return kind ~= "pin" or is_data or #value >= SHORTEST_GUESS or candidate.last ~= nil
  elseif kind == "guess" or kind == "pin" then
    return #value >= SHORTEST_GUESS
      and value:find("%a") ~= nil
      and value:find("[%d!@#$%%^&*]") ~= nil
      and not matches(shapes.TECHNICAL, value)
      and not matches(shapes.CONSTANT, value)
  elseif is_data then
    return kind ~= "token" or (#value >= SHORTEST_GUESS and not matches(shapes.TECHNICAL, value))
  end
  local may_be_code = not candidate.last or candidate.sign ~= ": " or value:find("[!.]")
  if may_be_code and matches(shapes.NUMBERED, value) and count_words(value, words.CODE) > 0 then
    return false
  end
  return not matches(shapes.TECHNICAL, value) and (kind ~= "token" or #value >= 8)
end

---@param value string
---@param candidate Candidate
---@return boolean
local function is_code(value, candidate)
  if candidate.quoted then
    return matches(shapes.SEQUEL, value)
  elseif not matches(shapes.CALL, value) then
    return false
  end
  local is_setting = candidate.sign == "=" and not candidate.name:find("%l")
  return not is_setting or value:find("[._]") ~= nil or count_words(value, words.CODE) > 0
end

---As in `PASSWORD = "password"` and `GRANT_REFRESH_TOKEN = "refresh_token"`.
---@param value string
---@param name string
---@return boolean
local function repeats_name(value, name)
  local said, named = names.words(value), names.words(name)
  return said == named or (said:find("%a_%a") ~= nil and named:sub(-#said) == said)
end

---@param value string
---@param candidate Candidate
---@return boolean
local function is_stand_in(value, candidate)
  return matches(shapes.REDACTED, value)
    or matches(shapes.REFERENCE, value)
    or matches(shapes.PLACEHOLDER, value)
    or matches(shapes.LOCATION, value)
    or matches(shapes.PATTERN, value)
    or is_code(value, candidate)
    or candidate.name ~= nil and repeats_name(value, candidate.name)
end

---@param rule Rule
---@param candidate Candidate
---@return boolean
function values.is_secret(rule, candidate)
  local kind = rule.kind or names.kind(candidate.name)
  local value = (candidate.quoted or candidate.bare):sub(1, JUDGED_BYTES)
  if not kind or #value < SHORTEST then
    return false
  elseif kind == "format" then
    return rule.marker == "[redacted-private-key]" or not matches(shapes.MASKED, value)
  elseif is_stand_in(value, candidate) then
    return false
  elseif kind == "key" then
    return is_random(value)
  elseif kind == "opaque" then
    return is_random(value) and not (matches(shapes.UUID, value) or matches(shapes.DIGEST, value))
  elseif value:find("[\xE3-\xEF]") and not value:find("%w%w%w%w%w%w") then
    return false -- a Chinese label or message
  elseif value:find("%s") then
    return is_passphrase(value, kind, candidate.quoted ~= nil)
  end
  local is_data = rule.place == "data" or (not rule.place and stands_as_data(candidate))
  local rest = without_terms(value):gsub("^([%a_]+%.[%a_.]+)!;?$", "%1")
  if rule.place == "text" or kind == "guess" or kind == "pin" then
    rest = rest:gsub("^(%a+)!$", "%1") -- the end of a sentence
  end
  if matches(shapes.PLAIN, rest) and not is_random(rest) then
    return is_plain_secret(rest, kind, is_data, candidate)
  end
  return is_mixed_secret(value, kind, is_data, candidate)
end

return values
