-- The words of a text, for telling how much two texts have in common.
local WIDE_CHARACTER = "[\xE3-\xED][\x80-\xBF][\x80-\xBF]"

---Chinese has no spaces, so each pair of neighbouring characters counts as a word.
---@param said string
---@return table<string, true>
return function(said)
  local words, spaced = {}, said:gsub(WIDE_CHARACTER, " ")
  for word in spaced:lower():gmatch("[%w_\x80-\xFF]+") do
    words[word] = true
  end
  for at in said:gmatch("()" .. WIDE_CHARACTER) do
    local pair = said:match("^" .. WIDE_CHARACTER .. WIDE_CHARACTER, at --[[@as integer]])
    if pair then
      words[pair] = true
    end
  end
  return words
end
