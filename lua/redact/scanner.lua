-- Applies rules to a text, in time that is linear in its length.
local expression = require("redact.expression")
local keywords = require("core.keywords")
local values = require("redact.values")

---A rule finds a place where a secret may stand, and redact.values judges what stands there.
---Its pattern captures that as `quoted` or `bare`, and may capture `name`, `sign` and `last` (see
---Candidate). A pattern must not fail after an unbounded scan that its next attempt would repeat.
---@class Rule
---@field clues string[] the rule is neither compiled nor run on a text that holds none of these
---@field pattern string in the dialect of redact.expression
---@field kind? SecretKind without it, the captured name tells
---@field place? Place
---@field marker? string
---@field each? Part[] these are applied to what the pattern captures as `block`

---@class Part: Rule
---@field clues nil

---@class Scanner
---@field private rules Rule[]
---@field private clues Keywords
---@field private rules_by_clue integer[][]
local Scanner = {}
Scanner.__index = Scanner

local MARKER = "[redacted]"
-- An innocent value is searched for the secrets within it. Values can nest without end, so once
-- they add up to this many times the text, the rest count as secrets.
local MAX_RESCANS = 32
-- A replacement can bring another secret into a rule's reach. Only a contrived text needs more.
local MAX_PASSES = 12

---@param rules Rule[] in the order that they apply
---@return Scanner
function Scanner.new(rules)
  local clues, rules_of, rules_by_clue = {}, {}, {}
  for index, rule in ipairs(rules) do
    for _, clue in ipairs(rule.clues) do
      if not rules_of[clue] then
        rules_of[clue] = {}
        table.insert(clues, clue)
        table.insert(rules_by_clue, rules_of[clue])
      end
      table.insert(rules_of[clue], index)
    end
  end
  local scanner = { rules = rules, clues = keywords.new(clues), rules_by_clue = rules_by_clue }
  return setmetatable(scanner, Scanner)
end

---@private
---@param source string
---@return integer[] indexes of the rules that may match, in order
function Scanner:rules_for(source)
  local indexes, seen = {}, {}
  for _, clue in ipairs(self.clues:found_in(source)) do
    for _, index in ipairs(self.rules_by_clue[clue]) do
      if not seen[index] then
        seen[index] = true
        table.insert(indexes, index)
      end
    end
  end
  table.sort(indexes)
  return indexes
end

---@param rule Rule
---@param source string
---@param name? string that of the block which `source` is
---@return string
local function apply(rule, source, name)
  local pattern = expression.compile(rule.pattern)
  local parts, copied, from, allowance = {}, 0, 1, MAX_RESCANS * #source
  while true do
    local first, _, groups, starts = pattern:find(source, from)
    if not first then
      break
    end
    local found = groups.block or groups.quoted or groups.bare
    local start = starts.block or starts.quoted or starts.bare
    local replacement
    groups.name = groups.name or name
    if rule.each then
      replacement = found
      for _, part in ipairs(rule.each) do
        replacement = apply(part, replacement, groups.name)
      end
    elseif allowance < 0 or values.is_secret(rule, groups) then
      replacement = rule.marker or MARKER
    end
    from = first + 1
    if replacement then
      table.insert(parts, source:sub(copied + 1, start - 1))
      table.insert(parts, replacement)
      copied = start + #found - 1
      from = math.max(from, copied + 1)
    else
      allowance = allowance - #found
    end
  end
  if not parts[1] then
    return source
  end
  table.insert(parts, source:sub(copied + 1))
  return table.concat(parts)
end

---Redacting the result changes nothing. A text that cannot be searched to its end is replaced whole.
---@param source string
---@return string
function Scanner:redact(source)
  for _ = 1, MAX_PASSES do
    local before = source
    for _, index in ipairs(self:rules_for(source)) do
      local finished, result = pcall(apply, self.rules[index], source)
      if not finished then
        return MARKER
      end
      source = result
    end
    if source == before then
      return source
    end
  end
  return MARKER
end

return Scanner
