-- How much of a value can be read as words, and of what sort they are.
local expression = require("redact.expression")
local names = require("redact.names")
local shapes = require("redact.shapes")
local words = require("redact.words")

local reading = {}

local SHORTEST_RANDOM = 12
local LONG_RUN = ("[%w+/]"):rep(SHORTEST_RANDOM)
local CONSONANTS = ("[^aeiouy]"):rep(5)
-- Identifiers are nearly all words. Of a random string, about a third passes for them.
local MOST_READABLE = 0.6
local SHORTEST_NOISE = 32
local FEWEST_NOISE_SYMBOLS = 10 -- different ones
local LOWER_CASE_WORD = ("%l"):rep(7)

---@param word string in lower case
---@return boolean
local function is_pronounceable(word)
  local is_hex = not word:find("[g-z]")
  return #word >= 3 and not is_hex and word:find("[aeiouy]") ~= nil and not word:find(CONSONANTS)
end

---@param value string
---@param pattern string
---@return integer
local function occurrences(value, pattern)
  return (select(2, value:gsub(pattern, "")))
end

---@param value string
---@return boolean
function reading.is_random(value)
  local length = occurrences(value, "%w")
  if length < SHORTEST_RANDOM or occurrences(value, "%s") > #value // SHORTEST_RANDOM then
    return false
  elseif occurrences(value, "%d%a") >= 3 then
    return true
  end
  local case_switches = occurrences(value, "%l%u") + occurrences(value, "%u%u%l")
  if length >= 2 * SHORTEST_RANDOM and case_switches >= length / 4 then
    return true
  end
  local readable = 0
  for word in value:gsub("%u%l", " %0"):gsub("(%l)(%u)", "%1 %2"):lower():gmatch("%a+") do
    if is_pronounceable(word) then
      readable = readable + #word
    end
  end
  return value:find(LONG_RUN) ~= nil and readable < length * MOST_READABLE
end

---Drawn from the whole keyboard, as WordPress's salts are, so that a part may look like anything.
---@param value string
---@return boolean
function reading.is_noise(value)
  if #value < SHORTEST_NOISE or value:find(LOWER_CASE_WORD) or not value:find("%u") then
    return false
  end
  local seen, symbols = {}, 0
  for symbol in value:gmatch("%p") do
    if not seen[symbol] then
      seen[symbol], symbols = true, symbols + 1
    end
  end
  return symbols >= FEWEST_NOISE_SYMBOLS
end

---@param value string
---@return { code: integer, prose: integer, total: integer } words
function reading.count(value)
  local count = { code = 0, prose = 0, total = 0 }
  for word in names.words(value):gmatch("%a+") do
    count.total = count.total + 1
    if words.CODE[word] then
      count.code = count.code + 1
    elseif words.PROSE[word] or expression.matches(shapes.INFLECTED, word) then
      count.prose = count.prose + 1
    end
  end
  return count
end

---Letters that are no words, even if too few to be called random: `YWJjZGVm`.
---@param value string
---@return boolean
function reading.is_jumbled(value)
  local switches_case = value:find("^%a+$")
    and occurrences(value, "%l%u") + occurrences(value, "%u%u%l") >= 3
  if switches_case and not value:find("%l%l%l") then
    return reading.count(value).code == 0
  end
  return reading.is_random(value)
end

---@param value string
---@return string rest with a word of code for each term such as `sha256`
function reading.without_terms(value)
  local term = expression.of(shapes.TERM)
  local first, last = term:find(value)
  while first do
    value = value:sub(1, first - 1) .. "Type" .. value:sub(last + 1)
    first, last = term:find(value, first + 1)
  end
  return value
end

return reading
