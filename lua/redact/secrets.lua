-- The built-in redaction, which always applies. Its rules are loaded when they are first needed.
local digest = require("core.digest")
local embedded = require("core.embedded")

local secrets = {}

-- What is known by its form goes first, since it has a marker of its own.
local RULES = {
  "formats",
  "web",
  "commands",
  "documents",
  "assignments",
  "code",
  "english",
  "chinese",
  "nearby",
}

---@type table<string, Scanner>
local scanners = {}

---@param modules string[]
---@return Scanner
local function scanner_of(modules)
  local sets = {}
  for index, module in ipairs(modules) do
    sets[index] = require("redact.rules." .. module)
  end
  return require("redact.scanner").new(sets)
end

---@param source string
---@param any_value? boolean also take whatever follows `token:` and the like, as suits an error's
---detail; otherwise code and prose stay readable
---@return string
function secrets.redact(source, any_value)
  scanners.usual = scanners.usual or scanner_of(RULES)
  source = scanners.usual:redact(source)
  if any_value then
    scanners.errors = scanners.errors or scanner_of({ "errors" })
    return scanners.errors:redact(source)
  end
  return source
end

-- Unlike "Where do I keep the password?", these ask for the thing itself.
local ASKS_FOR_VALUE =
  [=[ (?i: \b (?: what (?: 's | \x20is | \x20are ) | enter | paste | provide | give | share
  | tell | send | need | (?: what | which ) (?: \x20\w++ )? \x20 (?: pass | token | key | secret ) )
  | \A (?: \w++\x20 ){0,2} (?: pass | token | key | secret ) ) | 是什么 | 是多少 | 提供 | 输入 | 告诉 | 给我 ]=]
-- The rules read sentences, so a question and its answer are made into one.
local QUESTION_ENDS =
  { "%?[^?]*$", "？%s*$", "%s*[.:]%s*$", "。%s*$", "：%s*$", "是什么.*", "是多少.*" }

---A bare password is known only by the question that asked for it.
---@param question string
---@param answer string
---@return string answer redacted
function secrets.redact_answer(question, answer)
  if not require("redact.expression").matches(ASKS_FOR_VALUE, question) then
    return answer
  end
  local subject = secrets.redact(question)
  for _, ending in ipairs(QUESTION_ENDS) do
    subject = subject:gsub(ending, "")
  end
  for _, verb in ipairs({ " is ", "是 " }) do
    local sentence = secrets.redact(subject .. verb .. answer)
    if sentence:sub(1, #subject + #verb) == subject .. verb then
      answer = sentence:sub(#subject + #verb + 1)
    end
  end
  return answer
end

---@type string?
local fingerprint

---Changes whenever the rules do.
---@return string
function secrets.fingerprint()
  if not fingerprint then
    local sources = {}
    for _, path in ipairs(embedded.paths()) do
      if path:find("^lua/redact/") then
        table.insert(sources, embedded.read(path))
      end
    end
    fingerprint = digest.sha256(table.concat(sources))
  end
  return fingerprint
end

return secrets
