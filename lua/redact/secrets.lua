-- The secret formats that are always redacted. Each rule starts from a plain search for its
-- prefix, so ordinary text costs a few passes of memchr.
local secrets = {}

---Returns the first and last byte to replace and their replacement, or nil for a false alarm.
---A false alarm may name a byte to go on from, so that no stretch of text is scanned twice.
---@alias SecretMatcher fun(source: string, first: integer, after: integer): integer?, integer?, string?

---@param source string
---@param haystack string where to search: `source`, or its lower-case copy
---@param needle string
---@param match SecretMatcher
---@return string
local function replace_each(source, haystack, needle, match)
  local parts, copied, from = {}, 0, 1
  while true do
    local at = haystack:find(needle, from, true)
    if not at then
      break
    end
    local first, last, replacement = match(source, at, at + #needle)
    if first and last then
      parts[#parts + 1] = source:sub(copied + 1, first - 1) .. replacement
      copied = last
    end
    from = math.max(at + #needle, (last or 0) + 1)
  end
  return copied == 0 and source or table.concat(parts) .. source:sub(copied + 1)
end

---@param source string
---@param at integer
---@return boolean
local function starts_word(source, at)
  local before = source:sub(math.max(1, at - 2), at - 1)
  return not before:find("[%w_]$") or before:find("\\[nrt]") ~= nil -- an escape, in JSON text
end

---@type { prefixes: string[], rest: string, least: integer, label: string }[]
local PREFIXED = {
  { prefixes = { "sk-", "pk-", "rk-" }, rest = "[%w_-]", least = 8, label = "[redacted-key]" },
  { prefixes = { "AIza" }, rest = "[%w_-]", least = 30, label = "[redacted-key]" },
  { prefixes = { "AKIA" }, rest = "%w", least = 12, label = "[redacted-key]" },
  {
    -- stylua: ignore
    prefixes = {
      "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_",
      "xoxb-", "xoxa-", "xoxp-", "xoxr-", "xoxs-", "glpat-",
    },
    rest = "[%w_-]",
    least = 8,
    label = "[redacted-token]",
  },
  { prefixes = { "npm_", "pypi_" }, rest = "[%w-]", least = 20, label = "[redacted-token]" },
}

---@param source string
---@return string
local function redact_prefixed(source)
  for _, rule in ipairs(PREFIXED) do
    local rest = "^" .. rule.rest .. "*"
    for _, prefix in ipairs(rule.prefixes) do
      source = replace_each(source, source, prefix, function(_, first, after)
        local last = starts_word(source, first) and select(2, source:find(rest, after))
        if last and last - after + 1 >= rule.least then
          return first, last, rule.label
        end
      end)
    end
  end
  return source
end

---@type SecretMatcher
local function match_jwt(source, first, after)
  if not starts_word(source, first) then
    return nil
  end
  local last = after - 2
  for part = 1, 3 do
    local reached = select(2, source:find(part == 1 and "^[%w_-]+" or "^%.[%w_-]+", last + 1))
    if not reached then
      return nil, last
    end
    last = reached
  end
  return first, last, "[redacted-jwt]"
end

---@type SecretMatcher
local function match_bearer(source, first, after)
  if starts_word(source, first) then
    local start, stop = source:match("^[ \t]+()[%w._~+/=-]*()", after)
    if start and stop - start >= 10 then
      return start, stop - 1, "[redacted]"
    end
  end
end

---A block with no end, as when a tool showed only the head of a file, loses its key-like lines.
---@param source string
---@return string
local function redact_private_keys(source)
  local ends_remain = true
  return replace_each(source, source, "-----BEGIN ", function(_, first, after)
    local label = source:match("^[%u%d ]*%-%-%-%-%-", after)
    if not label or not label:find("PRIVATE KEY", 1, true) then
      return nil
    end
    local last = after + #label - 1
    local closing = ends_remain and source:find("-----END ", last, true)
    if closing then
      return first, select(2, source:find("^[%u%d ]*%-*", closing + 9)), "[redacted-private-key]"
    end
    ends_remain = false
    while true do
      local window = source:sub(last + 1, last + 96)
      local start = window:find(("[%w+/]"):rep(24))
      if not start then
        return first, last, "[redacted-private-key]"
      end
      last = select(2, source:find("^[%w+/=]+", last + start)) --[[@as integer]]
    end
  end)
end

-- stylua: ignore
local NAMES = {
  "api_key", "api-key", "apikey", "token", "secret", "password", "passwd", "authorization",
  "secret_key", "access_key",
}
local SHORTEST_VALUE = 6

---@param source string
---@param first integer where the name's last word starts
---@param after integer
---@param value string
---@param stop integer the byte after the value
---@return boolean
local function is_env_value(source, first, after, value, stop)
  if not source:find("^=[^%s=]", after) or value:find("^[$%%{<]") or value:find("[(%[]") then
    return false
  elseif source:find("^%u%u", first) then
    return true
  end
  -- In lower case it may as well be a keyword argument, such as `token=session.token)`.
  return not value:find("^[%a_.]+$") and not source:find("^[,;)]", stop)
end

---@param any_value boolean
---@return SecretMatcher
local function assignment_matcher(any_value)
  return function(source, first, after)
    local at = source:match("^\\?[\"']?[ \t]*[:=]=?[ \t]*()", after)
    if not at or source:find("^[ \t]*==", after) then
      return nil
    end
    local quote, start = source:match("^\\?([\"'`]?)()", at)
    local quoted = quote ~= ""
    local value, stop =
      source:match(quoted and "^([^\n" .. quote .. "]*)()" or "^([^%s\"'`,;&)]*)()", start)
    if quoted and source:sub(at, at) == "\\" and value:sub(-1) == "\\" then
      value, stop = value:sub(1, -2), stop - 1
    end
    local already = value:find("^%[redacted")
      or value:find("^[Bb]earer %[redacted")
      or value == "Bearer"
    if #value < SHORTEST_VALUE or already then
      return nil
    elseif any_value or quoted or is_env_value(source, first, after, value, stop) then
      return start, stop - 1, "[redacted]"
    end
    return nil, #value > 256 and stop - 1 or nil
  end
end

---@param source string
---@param any_value? boolean take whatever follows `token:` and the like, as suits an error's
---detail; otherwise only quoted literals and .env-style values go, so that code stays readable
---@return string
function secrets.redact(source, any_value)
  source = redact_private_keys(source)
  source = replace_each(source, source, "eyJ", match_jwt)
  source = redact_prefixed(source)
  local lower = source:lower()
  ---@param needle string
  ---@param match SecretMatcher
  local function replace_any_case(needle, match)
    local redacted = replace_each(source, lower, needle, match)
    if redacted ~= source then
      source, lower = redacted, redacted:lower()
    end
  end
  replace_any_case("bearer", match_bearer)
  local match_assignment = assignment_matcher(any_value or false)
  for _, name in ipairs(NAMES) do
    replace_any_case(name, match_assignment)
  end
  return source
end

return secrets
