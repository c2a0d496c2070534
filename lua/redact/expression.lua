-- The dialect of the built-in rules: PCRE2 in extended mode, where `^` and `$` are the ends of a
-- line and {NAME} stands for a fragment. Matching is on bytes, so a Chinese character cannot go in
-- a [class], but it may be repeated like any other.
local fragments = require("redact.fragments")
local regex = require("core.regex")

local expression = {}

local MODES = "(*ANYCRLF)(?xmJ)"

---@param character string
---@return string
local function as_bytes(character)
  return "(?:" .. ("\\x%02X"):rep(#character):format(character:byte(1, -1)) .. ")"
end

---@type table<string, string> the shared fragments that have been needed so far
local expanded = {}

---@param source string
---@param own? table<string, string>
---@return string
local function expand(source, own)
  -- Extended mode would take the byte 0x85, which many characters hold, for white space.
  local ascii = source:gsub("[\xC2-\xF4][\x80-\xBF]+", as_bytes)
  return (
    ascii:gsub("{(%u+)}", function(name)
      if own and own[name] then
        return "(?:" .. expand(own[name], own) .. ")"
      end
      expanded[name] = expanded[name] or ("(?:" .. expand(fragments[name]) .. ")")
      return expanded[name]
    end)
  )
end

---@param source string
---@param own? table<string, string> fragments beside the shared ones
---@return Regex
function expression.compile(source, own)
  return regex.compile(MODES .. expand(source, own))
end

---@type table<string, Regex>
local compiled = {}

---@param source string
---@return Regex regex compiled on first use
function expression.of(source)
  local found = compiled[source] or expression.compile(source)
  compiled[source] = found
  return found
end

---@param source string
---@param subject string
---@return boolean
function expression.matches(source, subject)
  return (compiled[source] or expression.of(source)):test(subject)
end

return expression
