-- Japanese shares its kanji with Chinese, so the shipped script takes it for that. Kana tell them
-- apart.

local SAMPLE = 8 -- the newest messages
local KANA = "\xE3[\x81-\x83][\x80-\xBF]" -- U+3040 to U+30FF, as UTF-8

---@param facts LanguageFacts
---@return LanguageAnswer? answer nil leaves the choice to the layer below
return function(facts)
  local newest = table.concat(facts.messages, "", math.max(1, #facts.messages - SAMPLE + 1))
  if facts.settings.handoffLanguage == "auto" and select(2, newest:gsub(KANA, "")) >= 2 then
    return { language = "ja", reason = "the messages hold kana" }
  end
  return nil
end
