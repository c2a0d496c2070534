-- One pass over a text finds the words that rules need, so that most rules are never compiled, and
-- the others read only a few lines.
local keywords = require("core.keywords")

---The first and last byte of each stretch of a text, in order.
---@alias Stretches integer[]

---@class Clues
---@field package words Keywords
---@field package number_of table<string, integer>
---@field package rules_by_number integer[][]
local Clues = {}
Clues.__index = Clues

---The clues in one text.
---@class Sighting
---@field package clues Clues
---@field package source string
---@field package lines table<integer, integer[]> where they start, by a clue's number
---@field package known table<string[], Stretches> many rules share a list of clues
local Sighting = {}
Sighting.__index = Sighting

-- Reading across so short a gap costs less than starting a new search.
local BRIDGED_BYTES = 32

---@param rules Rule[]
---@return Clues
function Clues.new(rules)
  local words, number_of, rules_by_number = {}, {}, {}
  for index, rule in ipairs(rules) do
    for _, clue in ipairs(rule.clues) do
      if not number_of[clue] then
        table.insert(words, clue)
        number_of[clue], rules_by_number[#words] = #words, {}
      end
      table.insert(rules_by_number[number_of[clue]], index)
    end
  end
  local clues =
    { words = keywords.new(words), number_of = number_of, rules_by_number = rules_by_number }
  return setmetatable(clues, Clues)
end

---@param source string
---@return Sighting
function Clues:in_text(source)
  local sighting =
    { clues = self, source = source, lines = self.words:lines_in(source), known = {} }
  return setmetatable(sighting, Sighting)
end

---@return integer[] indexes of the rules that may match, in order
function Sighting:rules()
  local indexes, seen = {}, {}
  for number in pairs(self.lines) do
    for _, index in ipairs(self.clues.rules_by_number[number]) do
      if not seen[index] then
        seen[index] = true
        table.insert(indexes, index)
      end
    end
  end
  table.sort(indexes)
  return indexes
end

---@param a integer[] in order
---@param b integer[] likewise
---@return integer[]
local function merged(a, b)
  local all, in_a, in_b = {}, 1, 1
  for index = 1, #a + #b do
    if not b[in_b] or (a[in_a] and a[in_a] < b[in_b]) then
      all[index], in_a = a[in_a], in_a + 1
    else
      all[index], in_b = b[in_b], in_b + 1
    end
  end
  return all
end

---@param list string[] a rule's clues
---@return Stretches lines those that hold any of them
function Sighting:stretches(list)
  if self.known[list] then
    return self.known[list]
  end
  local starts, stretches, reached = {}, {}, -math.huge
  for _, clue in ipairs(list) do
    local lines = self.lines[self.clues.number_of[clue]]
    if lines then
      starts = starts[1] and merged(starts, lines) or lines
    end
  end
  for _, start in ipairs(starts) do
    if start > reached + BRIDGED_BYTES then
      table.insert(stretches, start)
      table.insert(stretches, start)
    end
    if start > reached then
      reached = self.source:find("\n", start, true) or #self.source
      stretches[#stretches] = reached
    end
  end
  self.known[list] = stretches
  return stretches
end

return Clues
