-- The secret formats that are always redacted. Each rule starts from a plain search for its
-- prefix, so ordinary text costs a few passes of memchr.
local values = require("redact.values")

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

---As in "Bearer authentication", which names the scheme and gives no token.
---@param word string
---@return boolean
local function names_scheme(word)
  word = word:lower():gsub("%.$", "")
  return word:find("^auth%l+ion$") ~= nil
    or word:find("^credentials?$") ~= nil
    or word == "token-based"
end

---@param any_value boolean
---@return SecretMatcher
local function bearer_matcher(any_value)
  return function(source, first, after)
    if starts_word(source, first) then
      local start, stop = source:match("^[ \t]+()[%w._~+/=-]*()", after)
      if
        start
        and stop - start >= 10
        and (any_value or not names_scheme(source:sub(start, stop - 1)))
      then
        return start, stop - 1, "[redacted]"
      end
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
-- A value that is passed over is scanned again for the names in it, unless it is this long.
local RESCANNED_BYTES = 256

---@type SecretMatcher
local function match_url_password(source, _, after)
  local start, stop = source:match("^[%w._~%%+-]*:()[^%s/@\"'`]+()@", after)
  if start and stop - start >= values.SHORTEST and not source:find("^[$<{%[]", start) then
    return start, stop - 1, "[redacted]"
  end
end

---The schemes of an Authorization header other than Bearer.
---@type SecretMatcher
local function match_credentials(source, _, after)
  local scheme, start, value, stop =
    source:match("^\\?[\"']?:[ \t]*(%a+)[ \t]+()([%w._~+/=-]+)()", after)
  scheme = scheme and scheme:lower()
  if (scheme == "basic" or scheme == "token") and #value >= 10 and value:find("[%d%u]", 2) then
    return start, stop - 1, "[redacted]"
  end
end

---@param any_value boolean
---@return SecretMatcher
local function assignment_matcher(any_value)
  return function(source, first, after)
    local value = values.after(source, first, after)
    if not value or #value.text < values.SHORTEST then
      return nil
    end
    local last = value.start + #value.text - 1
    if not values.is_redacted(value) and (any_value or values.is_literal(value)) then
      return value.start, last, "[redacted]"
    end
    return nil, #value.text > RESCANNED_BYTES and last or nil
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
  source = replace_each(source, source, "://", match_url_password)
  local lower = source:lower()
  ---@param needle string
  ---@param match SecretMatcher
  local function replace_any_case(needle, match)
    local redacted = replace_each(source, lower, needle, match)
    if redacted ~= source then
      source, lower = redacted, redacted:lower()
    end
  end
  replace_any_case("bearer", bearer_matcher(any_value or false))
  replace_any_case("authorization", match_credentials)
  local match_assignment = assignment_matcher(any_value or false)
  for _, name in ipairs(NAMES) do
    replace_any_case(name, match_assignment)
  end
  return source
end

return secrets
