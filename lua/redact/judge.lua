-- Whether what a rule found is a secret, or only code, prose or a placeholder in a secret's place.
local matches = require("redact.expression").matches
local names = require("redact.names")
local reading = require("redact.reading")
local shapes = require("redact.shapes")
local words = require("redact.words")

---How much a value has to show for itself.
---@alias SecretKind
---| "format" # nothing: its form is a secret's
---| "phrase" # nothing, and it may be a sentence
---| "password" # a person chose it, so a plain word will do
---| "token" # a machine made it, so a plain word hardly will
---| "guess" # it has to look like a password
---| "pin" # likewise, but digits will do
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

local judge = {}

local SHORTEST = 4
local SHORTEST_GUESS = 6
local SHORTEST_TOKEN = 8
local LONG_KEY = 16 -- so long that it need hold no digit
local SHORTEST_COUNTER = 12 -- digits; fewer may be a count of tokens
local SHORTEST_MNEMONIC = 12 -- words
-- The start of a long value tells what it is.
local JUDGED_BYTES = 400

---As `old.red.barn` is: a word of code or two among the others is chance.
---@param value string
---@return boolean
local function is_made_up_phrase(value)
  if not matches(shapes.PHRASE, value) then
    return false
  end
  local count = reading.count(value)
  return count.code + count.prose <= count.total // 2
end

---@param value string with white space in it
---@param kind SecretKind
---@param candidate Candidate
---@return boolean
local function is_passphrase(value, kind, candidate)
  if value:find("\n") or reading.is_random(value) then
    return true
  elseif kind ~= "password" and kind ~= "phrase" then
    return false
  end
  local count = reading.count(value)
  local familiar = count.code + count.prose
  local is_message = matches(shapes.MESSAGE, value)
  if kind == "phrase" and count.total >= SHORTEST_MNEMONIC then
    return true
  elseif kind == "phrase" and not is_message then
    return count.code <= 1 and familiar < count.total
  elseif not candidate.quoted then
    return count.code == 0 and count.prose <= count.total // 4
  elseif is_message then
    local may_be_translation = (candidate.sign or ":"):find(":") ~= nil
    return familiar == 0 and count.total > (may_be_translation and 3 or 2)
  end
  return (count.code == 0 and count.prose < count.total)
    or is_made_up_phrase(value)
    or value:find("^[Mm]y ") ~= nil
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

---As `form.password` does. `jogging.fox` holds no word of code, so it may be a password.
---@param value string
---@param kind SecretKind
---@param candidate Candidate
---@return boolean
local function reads_as_variable(value, kind, candidate)
  if not matches(shapes.VARIABLE, value) then
    return false
  end
  local count = reading.count(value)
  if count.code > 0 or count.total > 2 then
    return count.code > 0
  elseif kind == "token" or not matches(shapes.JOINED, value) then
    return true
  end
  return not candidate.quoted and (not candidate.last or candidate.sign == " = ")
end

---A value of letters alone may be a variable, a type or a word of a sentence.
---@param value string
---@param kind SecretKind
---@param is_data boolean
---@param candidate Candidate
---@return boolean
local function is_plain_secret(value, kind, is_data, candidate)
  local lower, count = value:lower(), reading.count(value)
  local is_hyphenated = candidate.last ~= nil and value:find("^%a+%-%a+%-") ~= nil
  if words.WEAK[lower] or matches(shapes.KEYBOARD, value) then
    return true
  elseif kind == "guess" or kind == "pin" or words.KEYWORDS[lower] then
    return false
  elseif words.NAMES[lower] and (value == value:upper() or not candidate.name) then
    return false -- as in user:password@host
  elseif kind ~= "token" and (is_data or is_hyphenated) and is_made_up_phrase(value) then
    return true
  elseif reads_as_variable(value, kind, candidate) then
    return false
  elseif count.total > 1 and count.code == count.total then
    return false
  elseif kind == "token" then
    local is_long_phrase = candidate.last ~= nil and count.code == 0 and count.total > 2
    return (is_data or is_long_phrase)
      and candidate.name ~= "token" -- as often a parser's
      and #value >= SHORTEST_TOKEN
      and count.code + count.prose < count.total
  elseif is_data then
    return true
  elseif not (candidate.last or candidate.quoted) then
    return false
  elseif candidate.sign == ": " and matches(shapes.BOAST, value) then
    return true
  end
  return count.code == 0 and count.prose < count.total
end

---@param value string
---@param kind SecretKind
---@param is_data boolean
---@param candidate Candidate
---@return boolean
local function is_secret_number(value, kind, is_data, candidate)
  if kind == "token" or kind == "guess" then
    return #value >= (is_data and SHORTEST_TOKEN or SHORTEST_COUNTER)
  end
  return is_data or candidate.last ~= nil or #value >= SHORTEST_GUESS
end

---@param value string
---@return boolean
local function looks_like_password(value)
  return #value >= SHORTEST_GUESS
    and value:find("%a") ~= nil
    and value:find("[%d!@#$%%^&*]") ~= nil
    and not matches(shapes.TECHNICAL, value)
    and not matches(shapes.CONSTANT, value)
end

---As `password2` is in `f(password=password2)`, but not on a line of an INI file.
---@param value string
---@param candidate Candidate
---@return boolean
local function is_numbered_variable(value, candidate)
  local count = reading.count(value)
  if count.code == 0 or not matches(shapes.NUMBERED, value) or reading.is_random(value) then
    return false
  elseif
    not candidate.last
    or value:find(".", 1, true)
    or words.KEYWORDS[value:lower():sub(1, -2)]
  then
    return true
  end
  return candidate.sign == " = " and (count.total > 1 or candidate.name:find("^%l+%.%l+$") ~= nil)
end

---A value with digits or symbols among its letters.
---@param value string
---@param kind SecretKind
---@param is_data boolean
---@param candidate Candidate
---@return boolean
local function is_mixed_secret(value, kind, is_data, candidate)
  if kind == "guess" or kind == "pin" then
    return looks_like_password(value) or (#value >= LONG_KEY and reading.is_random(value))
  elseif is_data and kind ~= "token" then
    return true
  elseif matches(shapes.TECHNICAL, value) then
    return false
  elseif is_data then
    return #value >= SHORTEST_GUESS
  end
  return not is_numbered_variable(value, candidate)
    and (kind ~= "token" or #value >= SHORTEST_TOKEN)
end

---As in a .env file.
---@param candidate Candidate
---@return boolean
local function is_variable_setting(candidate)
  return candidate.sign == "=" and not candidate.name:find("%l")
end

---@param value string
---@param candidate Candidate
---@return boolean
local function is_code(value, candidate)
  if candidate.quoted then
    return matches(shapes.SEQUEL, value) or matches(shapes.SELECTOR, value)
  elseif matches(shapes.TYPE, value) then
    return true
  elseif not matches(shapes.CALL, value) then
    return false
  end
  local callee = value:match("^[^(%[<{]*")
  local is_left_open = candidate.sign and candidate.last and value:find("^%w+[(%[<{]%w[^)%]>}]*$")
  if is_variable_setting(candidate) or is_left_open then
    return callee:find("[._]") ~= nil or reading.count(callee).code > 0
  end
  return true
end

---As in `PASSWORD = "password"` and `HEADER_API_KEY = "X-Api-Key"`.
---@param value string
---@param candidate Candidate
---@return boolean
local function repeats_name(value, candidate)
  local said, named = names.words(value), names.words(candidate.name)
  if said == named or (said:find("%a_%a") and named:sub(-#said) == said) then
    return true
  elseif is_variable_setting(candidate) or value:find("[^%a_./:-]") or said:find("_secret_") then
    return false -- `dev-secret-key` is a poor secret, but it is one
  end
  local ending = named:match("_%a+_%a+_$")
  return ending ~= nil and said:find(ending, 1, true) ~= nil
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
    or candidate.name ~= nil and repeats_name(value, candidate)
end

---@param value string
---@param kind SecretKind
---@param candidate Candidate
---@return boolean
local function is_key(value, kind, candidate)
  if kind == "opaque" then
    return not matches(shapes.IDENTIFIER, value) and reading.is_random(reading.without_terms(value))
  elseif reading.is_random(value) then
    return true
  end
  return is_variable_setting(candidate)
    and #value >= SHORTEST_TOKEN
    and not value:find("[_:./%s-]")
    and looks_like_password(reading.without_terms(value))
end

---@param rule RulePart
---@param candidate Candidate
---@return boolean
function judge.is_secret(rule, candidate)
  local kind = rule.kind or names.kind(candidate.name)
  local value = (candidate.quoted or candidate.bare):sub(1, JUDGED_BYTES)
  if not kind or #value < SHORTEST then
    return false
  elseif kind == "format" then
    return not matches(shapes.MASKED, value)
  elseif matches(shapes.BYTES, value) then
    return true
  elseif candidate.quoted and reading.is_noise(value) then
    return not matches(shapes.PATTERN, value)
  elseif is_stand_in(value, candidate) then
    return false
  elseif kind == "key" or kind == "opaque" then
    return is_key(value, kind, candidate)
  end

  local is_data = rule.place == "data" or (not rule.place and stands_as_data(candidate))
  if matches(shapes.LABEL, value) then
    return is_data and (kind == "password" or kind == "phrase") and matches(shapes.CHINESE, value)
  elseif value:find("%s") then
    return is_passphrase(value, kind, candidate)
  elseif value:find("^%d+$") then
    return is_secret_number(value, kind, is_data, candidate)
  end
  local letters = reading.without_terms(value)
  if rule.place == "text" or kind == "guess" or kind == "pin" or value:find("^%l+%.") then
    letters = letters:gsub("!;?$", "") -- it ends a sentence, or is TypeScript's
  end
  if matches(shapes.PLAIN, letters) and not reading.is_jumbled(letters) then
    return is_plain_secret(letters, kind, is_data, candidate)
  end
  return is_mixed_secret(value, kind, is_data, candidate)
end

return judge
