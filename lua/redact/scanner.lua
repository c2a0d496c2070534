-- Applies rules to a text, in time that is linear in its length.
local Clues = require("redact.clues")
local expression = require("redact.expression")

---Finds a place where a secret may stand, and redact.judge judges what stands there.
---The pattern captures that as `quoted` or `bare`, and may capture `name`, `sign` and `last` (see
---Candidate). It must not fail after an unbounded scan that its next attempt would repeat.
---@class RulePart
---@field pattern string in the dialect of redact.expression
---@field after? string a pattern that the text just before the value has to match
---@field unless? string one that it must not match
---@field kind? SecretKind without it, the captured name tells
---@field place? Place
---@field marker? string
---@field each? RulePart[] these are applied to what the pattern captures as `block`

---@class Rule: RulePart
---@field clues string[] a match is looked for only on lines that hold one, in any case
---@field anywhere? boolean a match may start on any line of a text that holds a clue

---@class RuleSet
---@field fragments? table<string, string> for its patterns alone
---@field [integer] Rule

---@class Scanner
---@field private rules Rule[]
---@field private clues Clues
---@field private fragments table<RulePart, table<string, string>>
---@field private compiled table<RulePart, table<string, Regex>> by pattern
local Scanner = {}
Scanner.__index = Scanner

local MARKER = "[redacted]"
-- An innocent value is searched for the secrets within it. Values can nest without end, so once
-- they add up to this many times the text, the rest count as secrets.
local MAX_RESCANS = 32
-- A replacement can bring another secret into a rule's reach. Only a contrived text needs more.
local MAX_PASSES = 12
-- How much of the text before a value `after` and `unless` read.
local CONTEXT_BYTES = 160

---@param sets RuleSet[] in the order that they apply
---@return Scanner
function Scanner.new(sets)
  local rules, fragments = {}, {}
  for _, set in ipairs(sets) do
    for _, rule in ipairs(set) do
      table.insert(rules, rule)
      fragments[rule] = set.fragments
    end
  end
  local scanner = { rules = rules, clues = Clues.new(rules), fragments = fragments, compiled = {} }
  return setmetatable(scanner, Scanner)
end

---@private
---@param rule RulePart
---@param pattern string one of the rule's
---@return Regex regex compiled on first use
function Scanner:regex(rule, pattern)
  local compiled = self.compiled[rule] or {}
  self.compiled[rule] = compiled
  compiled[pattern] = compiled[pattern] or expression.compile(pattern, self.fragments[rule])
  return compiled[pattern]
end

---@private
---@param rule RulePart
---@param source string
---@param start integer of the value
---@return boolean
function Scanner:fits_context(rule, source, start)
  if not rule.after and not rule.unless then
    return true
  end
  local context = source:sub(math.max(1, start - CONTEXT_BYTES), start - 1)
  if rule.after and not self:regex(rule, rule.after):test(context) then
    return false
  end
  return not (rule.unless and self:regex(rule, rule.unless):test(context))
end

---@private
---@param rule RulePart
---@param groups table<string, string>
---@return string? replacement nil if what was found is innocent
function Scanner:replacement(rule, groups)
  if rule.each then
    local block = groups.block
    for _, part in ipairs(rule.each) do
      block = self:apply(part, block, { 1, #block }, groups.name)
    end
    return block
  elseif require("redact.judge").is_secret(rule, groups) then
    return rule.marker or MARKER
  end
  return nil
end

---@private
---@param rule RulePart
---@param source string
---@param stretches Stretches where a match may start
---@param name? string that of the block which `source` is
---@return string
function Scanner:apply(rule, source, stretches, name)
  local pattern = self:regex(rule, rule.pattern)
  local parts, copied, from, allowance = {}, 0, 1, MAX_RESCANS * #source
  local stretch = 1
  while stretches[stretch] do
    from = math.max(from, stretches[stretch])
    local first, _, groups, starts = pattern:find(source, from, stretches[stretch + 1])
    if first then
      groups.name = groups.name or name
      local found = groups.block or groups.quoted or groups.bare
      local start = starts.block or starts.quoted or starts.bare
      local replacement
      if allowance < 0 then
        replacement = MARKER
      elseif self:fits_context(rule, source, start) then
        replacement = self:replacement(rule, groups)
      end
      if replacement then
        table.insert(parts, source:sub(copied + 1, start - 1))
        table.insert(parts, replacement)
        copied = start + #found - 1
      else
        allowance = allowance - #found
      end
      from = math.max(first, copied) + 1
    else
      stretch = stretch + 2
    end
  end
  if not parts[1] then
    return source
  end
  table.insert(parts, source:sub(copied + 1))
  return table.concat(parts)
end

---Applies each rule once.
---@private
---@param source string
---@return string
function Scanner:pass(source)
  local sighting = self.clues:in_text(source)
  for _, index in ipairs(sighting:rules()) do
    local rule = self.rules[index]
    local stretches = rule.anywhere and { 1, #source } or sighting:stretches(rule.clues)
    local redacted = self:apply(rule, source, stretches)
    if redacted ~= source then
      source, sighting = redacted, self.clues:in_text(redacted)
    end
  end
  return source
end

---Redacting the result changes nothing. A text that cannot be searched to its end is replaced whole.
---@param source string
---@return string
function Scanner:redact(source)
  for _ = 1, MAX_PASSES do
    local finished, redacted = pcall(self.pass, self, source)
    if not finished then
      break
    elseif redacted == source then
      return source
    end
    source = redacted
  end
  return MARKER
end

return Scanner
