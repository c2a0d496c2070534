-- A team's own secret patterns. Matching can take any time at all, so only the worker does it.
local patterns = {}

local SPAN = "<jj"

---@param pattern string
---@param at integer of the opening bracket
---@return integer? after
local function skip_set(pattern, at)
  at = pattern:match("^%[%^?()", at)
  repeat -- a bracket that comes first is a member
    at = at + (pattern:sub(at, at) == "%" and 2 or 1)
  until at > #pattern or pattern:sub(at, at) == "]"
  return at <= #pattern and at + 1 or nil
end

---Lua notices a malformed pattern only once a match gets that far, which would be on a secret.
---@param pattern string
---@return string? problem
function patterns.problem(pattern)
  local at, open = 1, 0
  while at <= #pattern do
    local char, pair = pattern:sub(at, at), pattern:sub(at, at + 1)
    if char == "[" or pattern:find("^%%f%[", at) then
      local after = skip_set(pattern, char == "[" and at or at + 2)
      if not after then
        return "has a [ without its ]"
      end
      at = after
    elseif pair == "%" or pair == "%f" or (pair == "%b" and at + 3 > #pattern) then
      return "has an unfinished " .. pair
    elseif pair:find("^\\[dwsb]") or pattern:find("^{%d+,?%d*}", at) then
      return "looks like a regular expression; Lua writes %d for \\d, and has no {n}"
    elseif pair:find("^[%w_\x80-\xFF]%-") then -- valid, but it leaves the secret in place
      return "has a bare -, which repeats the character before it; write %- for a dash"
    else
      open = open + (char == "(" and 1 or char == ")" and -1 or 0)
      at = at + (pair == "%b" and 4 or char == "%" and 2 or 1)
    end
    if open < 0 then
      return "has a ) without its ("
    end
  end
  return open > 0 and "has a ( without its )" or pattern == "" and "is empty" or nil
end

---@param source string
---@param pattern string
---@param offset integer added to each position
---@param found string[]
local function find_each(source, pattern, offset, found)
  local from = 1
  repeat
    local first, last = source:find(pattern, from)
    if first and last >= first then
      found[#found + 1] = SPAN:pack(offset + first, offset + last)
    end
    from = (first and math.max(first, last) or #source) + 1
  until from > #source or pattern:find("^^")
end

---Where any of the patterns match. `^` and `$` stand for the ends of a line.
---@param list string[]
---@param source string
---@return string spans for `replace`; those of several calls may be joined
function patterns.find(list, source)
  local found = {}
  for _, pattern in ipairs(list) do
    if pattern:find("^^") or pattern:gsub("%%.", "."):find("%$$") then
      for at, line in source:gmatch("()([^\r\n]+)") do
        find_each(line, pattern, at - 1, found)
      end
    else
      find_each(source, pattern, 0, found)
    end
  end
  return table.concat(found)
end

---Spans that overlap become one, and each is widened to whole characters.
---@param source string
---@param spans string
---@return string
function patterns.replace(source, spans)
  if spans == "" then
    return source
  end
  local starts, last_of = {}, {}
  for at = 1, #spans, SPAN:packsize() do
    local first, last = SPAN:unpack(spans, at)
    starts[#starts + 1] = not last_of[first] and first or nil
    last_of[first] = math.max(last, last_of[first] or 0)
  end
  table.sort(starts)
  local parts, copied = {}, 0
  for _, start in ipairs(starts) do
    local first = start
    while first > copied + 1 and source:byte(first) & 0xC0 == 0x80 do
      first = first - 1
    end
    if first > copied then
      parts[#parts + 1] = source:sub(copied + 1, first - 1) .. "[redacted]"
    end
    copied = math.max(copied, source:match("^[\x80-\xBF]*()", last_of[start] + 1) - 1)
  end
  return table.concat(parts) .. source:sub(copied + 1)
end

return patterns
