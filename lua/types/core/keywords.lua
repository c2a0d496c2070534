---@meta core.keywords
-- Which of many short words occur in a text, in one pass and whatever the case of ASCII letters.

---@class Keywords
local Keywords = {}

---@param source string
---@return integer[] indexes into the list of words, each once, in the order of the text
function Keywords:found_in(source) end

---@class core.keywords
local keywords = {}

---@param words string[] up to 1,024, of 2 to 31 bytes each
---@return Keywords
function keywords.new(words) end

return keywords
