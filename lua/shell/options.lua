-- A program's arguments, split as getopt does.
--
-- A grammar lists options, parted by spaces. Each is its spellings parted by "|", then "=" if it
-- takes a value, or "=?" if it takes one only when that is attached: "t|target-directory= f|force".
local options = {}

---@class OptionRule
---@field name string its first spelling
---@field value ""|"="|"=?"

---@class ParsedOptions
---@field given table<string, Argument[]> the values of each, by its first spelling; "" for none
---@field operands Argument[] an unknown word counts as one
---@field strange? boolean an option is not in the grammar
---@field vague? boolean an unknown word may be an option

---@type table<string, table<string, OptionRule>>
local compiled = {}

---@param grammar string
---@return table<string, OptionRule> by each spelling, with its dashes
local function compile(grammar)
  local known = {}
  for spellings, value in grammar:gmatch("([^%s=]+)(=?%??)") do
    local option = { name = spellings:match("[^|]+"), value = value }
    for spelling in spellings:gmatch("[^|]+") do
      known[(#spelling == 1 and "-" or "--") .. spelling] = option
    end
  end
  compiled[grammar] = known
  return known
end

---@param parsed ParsedOptions
---@param option OptionRule
---@param value Argument?
local function give(parsed, option, value)
  parsed.given[option.name] = parsed.given[option.name] or {}
  table.insert(parsed.given[option.name], value or false)
end

---@param parsed ParsedOptions
---@param known table<string, OptionRule>
---@param word string
---@return OptionRule? wanting the option whose value is the next word
local function take(parsed, known, word)
  if word:sub(2, 2) == "-" then
    local equals = word:find("=", 1, true)
    local option = known[equals and word:sub(1, equals - 1) or word]
    if not option then
      parsed.strange = true
    elseif option.value == "=" and not equals then
      return option
    else
      give(parsed, option, equals and word:sub(equals + 1) or "")
    end
    return nil
  end
  for at = 2, math.min(#word, 32) do
    local option = known["-" .. word:sub(at, at)]
    if not option then
      parsed.strange = true
    elseif option.value == "" then
      give(parsed, option, "")
    elseif option.value == "=" and at == #word then
      return option
    else
      give(parsed, option, word:sub(at + 1))
      return nil
    end
  end
  parsed.strange = parsed.strange or #word > 32
  return nil
end

---@param words Argument[] the first is the program
---@param grammar string
---@param ordered? boolean the first operand ends the options, as for a program that runs another
---@return ParsedOptions
function options.parse(words, grammar, ordered)
  local known = compiled[grammar] or compile(grammar)
  local parsed = { given = {}, operands = {} }
  local ended, wanting = false, nil
  for index = 2, #words do
    local word = words[index]
    if wanting then
      give(parsed, wanting, word)
      wanting = nil
    elseif not ended and word == "--" then
      ended = true
    elseif not ended and word and #word > 1 and word:sub(1, 1) == "-" then
      wanting = take(parsed, known, word)
    else
      table.insert(parsed.operands, word)
      parsed.vague = parsed.vague or not (word or ended)
      ended = ended or ordered == true
    end
  end
  parsed.strange = parsed.strange or wanting ~= nil
  return parsed
end

---@param parsed ParsedOptions
---@param name string
---@return Argument? value the last that was given; nil if there is none
function options.value(parsed, name)
  local values = parsed.given[name]
  return values and values[#values]
end

return options
