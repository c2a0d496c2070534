-- Which language is the conversation in? It governs the summary and the handoff's wording.

local SAMPLE = 8 -- the newest messages
local TELLING_CHARS = 40 -- with fewer in the sample, all messages are read

---@param messages string[]
---@return string
local function sample_of(messages)
  local newest = table.concat(messages, "", math.max(1, #messages - SAMPLE + 1))
  return wk.length(newest) >= TELLING_CHARS and newest or table.concat(messages)
end

---Patterns work on bytes, and these characters take three each.
---@param sample string
---@return integer
local function count_ideographs(sample)
  local count = 0
  for character in sample:gmatch("[\xE3-\xE9\xEF][\x80-\xBF][\x80-\xBF]") do
    local code = utf8.codepoint(character)
    if
      (code >= 0x3400 and code <= 0x4DBF)
      or (code >= 0x4E00 and code <= 0x9FFF)
      or (code >= 0xF900 and code <= 0xFAFF)
    then
      count = count + 1
    end
  end
  return count
end

---@param facts LanguageFacts
---@return LanguageAnswer
return function(facts)
  if facts.settings.handoffLanguage ~= "auto" then
    return { language = facts.settings.handoffLanguage, reason = "handoffLanguage says so" }
  end
  local sample = sample_of(facts.messages)
  if count_ideographs(sample) >= 2 then
    return { language = "zh", reason = "the messages hold Chinese characters" }
  elseif select(2, sample:gsub("[A-Za-z]", "")) >= 20 then
    return { language = "en", reason = "the messages are in Latin letters" }
  elseif facts.previous then
    return { language = facts.previous, reason = "too little to tell; as in the last handoff" }
  end
  return { language = "en", reason = "too little to tell" }
end
